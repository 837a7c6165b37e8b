package dev.waybill.engine.store;

/** The sole right to remove or release one entry. It is a fencing token: once it has ended, the store refuses it. */
public interface Claim {
    /** The entry as it was when claimed. */
    Entry entry();

    /** The bytes that were put. They may be shared, so nobody may change them. */
    byte[] payload();
}
