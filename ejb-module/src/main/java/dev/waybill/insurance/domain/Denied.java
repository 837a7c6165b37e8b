package dev.waybill.insurance.domain;

import jakarta.ejb.ApplicationException;

/** A request that the rules do not allow just now. The message is written for the agent. */
@ApplicationException(rollback = true)
public final class Denied extends RuntimeException {
    private static final long serialVersionUID = 1L;

    public enum Why {
        NOT_FOUND,
        CALLBACK_CLOSED,
        CALLBACK_TAKEN,
        CHANGE_IN_PROGRESS,
        KEY_REUSED,
        CONCURRENT_REQUEST,
        DEMO_RUNNING,
        BUSY,
        DATABASE_DOWN
    }

    private final Why why;

    public Denied(Why why, String message) {
        super(message);
        this.why = why;
    }

    public Why why() {
        return why;
    }
}
