package dev.waybill.engine.store;

/** Stands for a group or correlation id, which the store may compare but never sees. */
public record OpaqueKey(long high, long low) {}
