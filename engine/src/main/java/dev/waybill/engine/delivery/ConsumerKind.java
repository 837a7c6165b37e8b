package dev.waybill.engine.delivery;

/** When a failed message comes again. */
public enum Retry {
    /** As plain JMS expects of a rollback. */
    AT_ONCE,
    /** After the queue's RETRYVAR delay, which doubles with each attempt. The message waits in the store. */
    WITH_BACK_OFF
}
