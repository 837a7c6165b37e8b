package dev.waybill.api;

/** One stable name for each kind of failure. {@code JMSException.getErrorCode()} returns the same name. */
public enum ErrorCode {
    /** A name breaks the naming rules. */
    INVALID_NAME,
    /** A message holds something that cannot be stored as it is. */
    INVALID_MESSAGE,
    /** A selector breaks the grammar, or is past a limit. */
    INVALID_SELECTOR,
    /** No such queue or subscription, or the name belongs to the other kind of destination. */
    NO_SUCH_DESTINATION,
    /** A message or a transaction is past its size limit. */
    TOO_LARGE,
    /** The disk, a quota or the memory for express messages has no room. Receiving goes on. */
    FULL,
    /** Sending to the queue or topic is switched off. */
    DISABLED,
    /** A named recipient does not exist, or a topic that demands a subscriber has none for the message. */
    NO_RECIPIENT,
    /** No such user or token. */
    NO_SUCH_USER,
    /** The principal lacks the right. */
    ACCESS_DENIED,
    /** Too many callers are waiting; try again shortly. */
    BUSY,
    /** A client id, a subscription or a queue is in use. */
    IN_USE,
    /** Somebody else changed the same thing first. Nothing was stored. */
    CONFLICT,
    /** The transaction was rolled back instead of committed. */
    ROLLED_BACK,
    /** The engine, or the object that was called, is closed. */
    CLOSED,
    /** Waybill does not have the feature, or a server does not allow it. */
    NOT_SUPPORTED,
    /** The store's URL, or another setting, is wrong. */
    INVALID_SETTING,
    /** Another process or application has the store open. */
    STORE_LOCKED,
    /** Stored data fails its checks. Nothing was discarded. */
    STORE_DAMAGED,
    /** A key is missing or cannot be read. Nothing was discarded. */
    KEY_UNAVAILABLE,
    /** A message is unsigned where it must be signed, altered, wrongly addressed, too old or replayed. */
    SIGNATURE_REFUSED,
    /** The data was written by a newer release. Nothing was changed. */
    UNKNOWN_FORMAT,
    /** The store cannot be read or written. The operation did not happen. */
    STORE_UNAVAILABLE,
    /** The store failed during a commit, which may or may not be there after a restart. */
    OUTCOME_UNKNOWN
}
