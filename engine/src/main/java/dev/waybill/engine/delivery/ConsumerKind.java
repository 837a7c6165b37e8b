package dev.waybill.engine.delivery;

/** The two ways of consuming, which differ in what follows a failure. */
public enum ConsumerKind {
    /** One thread. A rollback redelivers at once, and after a pause its next transaction is the probe. */
    SESSION,
    /** Many threads. A retry waits in the store for the queue's delay, and after a pause one message is the probe. */
    BEAN
}
