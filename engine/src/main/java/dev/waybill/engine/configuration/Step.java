package dev.waybill.engine.configuration;

/** A change that has been checked, with the key that asked for it. */
record Step(String key, Runnable action) {}
