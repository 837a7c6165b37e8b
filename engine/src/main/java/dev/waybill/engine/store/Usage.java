package dev.waybill.engine.store;

/**
 * What a queue takes up.
 *
 * @param bytes the sum of its payloads' sizes
 * @param memoryBytes what its express entries take of the heap
 * @param quotaBytes what counts against its quota: its payloads, those charged to it, and its puts in prepared batches
 */
public record Usage(long bytes, long memoryBytes, long quotaBytes) {}
