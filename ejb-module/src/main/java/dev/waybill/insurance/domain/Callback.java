package dev.waybill.insurance.domain;

import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * An open call-back and who is working on it. A claim lapses by the clock, so no timer has to survive a restart. Mapped
 * in orm.xml.
 */
public class Callback {
    private long openedAtMillis;
    private @Nullable String claimedBy;
    private long claimLapsesAtMillis;
    private int unansweredCalls;
    private long lastUnansweredAtMillis;

    protected Callback() {}

    Callback(Instant now) {
        openedAtMillis = now.toEpochMilli();
    }

    /** Claims it, or extends the agent's own claim. */
    public void take(String agent, Instant now, Duration claim) {
        requireOpenTo(agent, now);
        assign(agent, now, claim);
    }

    /** Gives it to an agent, whoever holds it. */
    public void assign(String agent, Instant now, Duration claim) {
        claimedBy = agent;
        claimLapsesAtMillis = now.plus(claim).toEpochMilli();
    }

    public void release(String agent, Instant now) {
        requireOpenTo(agent, now);
        claimedBy = null;
    }

    /** Counts a call that the member did not answer, and frees the call-back for whoever tries next. */
    public void noteNoAnswer(String agent, Instant now) {
        release(agent, now);
        unansweredCalls++;
        lastUnansweredAtMillis = now.toEpochMilli();
    }

    void requireOpenTo(String agent, Instant now) {
        Optional<String> other = takenBy(now).filter(holder -> !holder.equals(agent));
        if (other.isPresent()) {
            throw new Denied(Denied.Why.CALLBACK_TAKEN, other.get() + " has already taken this call-back.");
        }
    }

    public Optional<String> takenBy(Instant now) {
        return now.isBefore(claimLapsesAt()) ? Optional.ofNullable(claimedBy) : Optional.empty();
    }

    public Instant claimLapsesAt() {
        return Instant.ofEpochMilli(claimLapsesAtMillis);
    }

    public Instant openedAt() {
        return Instant.ofEpochMilli(openedAtMillis);
    }

    public int unansweredCalls() {
        return unansweredCalls;
    }

    public Optional<Instant> lastUnansweredAt() {
        return unansweredCalls == 0 ? Optional.empty() : Optional.of(Instant.ofEpochMilli(lastUnansweredAtMillis));
    }
}
