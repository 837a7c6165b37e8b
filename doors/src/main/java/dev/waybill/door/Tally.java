package dev.waybill.door;

import dev.waybill.api.WaybillException;
import dev.waybill.api.operate.DoorStatus;
import java.time.Instant;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;

/** What a door has done and suffered, for the console. Thread-safe. */
public final class Tally {
    private static final int LONGEST_ERROR = 1000;
    private static final int DEEPEST_CAUSE = 5;

    private final LongAdder received = new LongAdder();
    private final LongAdder sent = new LongAdder();
    private final DoorStatus.Kind kind;
    private final String name;
    private final String server;
    private @Nullable String lastError;
    private @Nullable Instant lastErrorAt;

    public Tally(DoorStatus.Kind kind, String name, String server) {
        this.kind = kind;
        this.name = name;
        this.server = server;
    }

    /** A library's failure with its causes, which are often all that names the trouble. */
    public static String describe(Throwable failure) {
        if (failure instanceof WaybillException) {
            return String.valueOf(failure.getMessage());
        }
        var text = new StringBuilder();
        Throwable cause = failure;
        for (int depth = 0; cause != null && depth < DEEPEST_CAUSE; depth++, cause = cause.getCause()) {
            String message = cause.getMessage();
            String part = message == null || cause instanceof LinkageError ? cause.toString() : message.strip();
            if (text.indexOf(part) < 0) {
                text.append(text.isEmpty() ? "" : ": ").append(part);
            }
        }
        return text.toString();
    }

    public void received(int count) {
        received.add(count);
    }

    public void sent(int count) {
        sent.add(count);
    }

    public synchronized void error(String text) {
        String shown = text.length() > LONGEST_ERROR ? text.substring(0, LONGEST_ERROR) + "..." : text;
        lastError = shown.replaceAll("\\p{C}+", " ");
        lastErrorAt = Instant.now();
    }

    public synchronized DoorStatus status(DoorStatus.State state, String detail) {
        return new DoorStatus(kind, name, server, state, detail, received.sum(), sent.sum(), lastError, lastErrorAt);
    }
}
