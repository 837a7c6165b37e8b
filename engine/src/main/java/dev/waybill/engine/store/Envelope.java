package dev.waybill.engine.store;

import org.jspecify.annotations.Nullable;

/**
 * What a store may know of a message.
 *
 * @param priority 0 to 9, highest first
 * @param dueAt when it may first be claimed, or 0 for at once
 * @param expiresAt 0 for never
 * @param express whether a restart may lose it
 * @param chargedTo a further queue against whose quota it counts, or 0
 */
public record Envelope(
        int priority,
        long dueAt,
        long expiresAt,
        boolean express,
        @Nullable OpaqueKey group,
        @Nullable OpaqueKey correlation,
        long chargedTo) {

    public static final int MAX_PRIORITY = 9;

    public Envelope {
        if (priority < 0 || priority > MAX_PRIORITY || dueAt < 0 || expiresAt < 0) {
            throw new IllegalArgumentException(
                    "Out of range: priority %d, due at %d, expires at %d".formatted(priority, dueAt, expiresAt));
        }
    }

    public Envelope(
            int priority,
            long dueAt,
            long expiresAt,
            boolean express,
            @Nullable OpaqueKey group,
            @Nullable OpaqueKey correlation) {
        this(priority, dueAt, expiresAt, express, group, correlation, 0);
    }

    public Envelope withDueAt(long time) {
        return new Envelope(priority, time, expiresAt, express, group, correlation, chargedTo);
    }

    public Envelope withCharge(long queue) {
        return new Envelope(priority, dueAt, expiresAt, express, group, correlation, queue);
    }

    public Envelope notExpress() {
        return new Envelope(priority, dueAt, expiresAt, false, group, correlation, chargedTo);
    }

    public boolean isExpired(long now) {
        return expiresAt != 0 && expiresAt <= now;
    }
}
