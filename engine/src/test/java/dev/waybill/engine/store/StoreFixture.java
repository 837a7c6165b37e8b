package dev.waybill.engine.store;

import java.io.IOException;

/** Gives a suite one store's data, empty at first. Each store supplies one of these and nothing else. */
public interface StoreFixture {
    /** Opens the same data each time. The store from the last call is closed first. */
    Store open();

    /** Everything that a thief of the store's disk would have, in no order, and not compressed. */
    byte[] bytesAtRest() throws IOException;
}
