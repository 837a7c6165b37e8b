package dev.waybill.engine.store;

/**
 * What a queue takes up.
 *
 * @param bytes the sum of its payloads' sizes
 * @param memoryBytes what its express entries take of the heap
 */
public record Usage(long bytes, long memoryBytes) {}
