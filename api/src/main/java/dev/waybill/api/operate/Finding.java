package dev.waybill.api.operate;

/** Something that needs an operator, in words that say what to do. A list of them has the worst first. */
public record Finding(Kind kind, String text) {
    /** Worst first. */
    public enum Kind {
        STORE_FAILED,
        DISK_FULL,
        KEY_MISSING,
        IN_DOUBT,
        /** A restored or reinstalled node no longer knows messages that it had answered for. */
        GAP,
        /** It holds dead letters, or some that died in it are waiting elsewhere. */
        DEAD_LETTERS,
        QUARANTINED,
        /** An outgoing queue holds messages for a node that is no longer a peer. */
        NOT_JOINED,
        /** Messages wait, and receiving is switched off. */
        PAUSED,
        /** Messages wait, and nobody has asked for one in the last minute. */
        NO_CONSUMER,
        /** An outgoing queue's oldest message has waited for 15 minutes, and a link on its way is down or paused. */
        NO_ROUTE,
        /** It has waited as long, and the other node takes no more or does not answer. */
        HELD_UP,
        /** A consumer has paused itself. */
        NOT_NOW,
        /** A consumer has had a message for over a minute. */
        HELD,
        /** Messages have waited over a minute behind an older one of their group. */
        BLOCKED_GROUP,
        /** A message waits for another attempt. */
        RETRYING,
        /** The oldest message has waited for over five minutes, or 15 in an outgoing queue. */
        OLD_MESSAGE,
        /** Nine tenths of a quota are used. */
        NEARLY_FULL,
        DISK_LOW,
        /** Within 30 days. */
        CERTIFICATE_EXPIRING
    }
}
