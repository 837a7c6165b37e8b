package dev.waybill.trials.simulation;

import dev.waybill.api.ErrorCode;

/** What can become of a write to the store. */
enum Fault {
    NONE(null, true),
    AWAY(ErrorCode.STORE_UNAVAILABLE, false),
    FULL(ErrorCode.FULL, false),
    /** The process ends before the write. */
    CRASH_BEFORE(ErrorCode.OUTCOME_UNKNOWN, false),
    /** It ends after the write, and before the answer. */
    CRASH_AFTER(ErrorCode.OUTCOME_UNKNOWN, true);

    final ErrorCode code;
    final boolean takesEffect;

    Fault(ErrorCode code, boolean takesEffect) {
        this.code = code;
        this.takesEffect = takesEffect;
    }

    boolean isCrash() {
        return code == ErrorCode.OUTCOME_UNKNOWN;
    }
}
