package dev.waybill.engine.protection;

/** A stored record has failed a check, and must be quarantined. The message says why, and quotes no content. */
final class Unfit extends Exception {
    private static final long serialVersionUID = 1L;

    Unfit(String reason) {
        super(reason, null, false, false);
    }

    String reason() {
        return String.valueOf(getMessage());
    }
}
