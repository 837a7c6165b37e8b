package dev.waybill.engine.catalogue;

import dev.waybill.api.QueueSettings;

/**
 * What is true of every message that a destination holds, whatever its settings were when they came.
 *
 * @param allSealed whether a record that is not encrypted can only be a forgery
 * @param allSigned the same for one that is not signed, or is a dead letter
 */
public record Holdings(Index index, boolean allSealed, boolean allSigned) {
    /** A destination of format 1. */
    static final Holdings UNPROTECTED = new Holdings(Index.PLAIN, false, false);

    /** How the store knows group and correlation ids. */
    public enum Index {
        /** By SHA-256, as in format 1. */
        PLAIN,
        /** The same, but some correlation ids are keyed, so a look-up must read the whole queue. */
        MIXED,
        /** By HMAC. */
        KEYED
    }

    static Holdings ofEmpty(QueueSettings settings) {
        return new Holdings(Index.KEYED, settings.encrypted(), settings.requiresSignature());
    }

    Holdings under(QueueSettings settings) {
        return new Holdings(index, allSealed && settings.encrypted(), allSigned && settings.requiresSignature());
    }

    public Holdings withMixedIndex() {
        return new Holdings(Index.MIXED, allSealed, allSigned);
    }

    public Holdings withDeadLetters() {
        return new Holdings(index, allSealed, false);
    }
}
