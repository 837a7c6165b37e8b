package dev.waybill.engine.store;

/** Gives a suite one store's data, empty at first. Each store supplies one of these and nothing else. */
public interface StoreFixture {
    /** Opens the same data each time. The store from the last call is closed first. */
    Store open();
}
