package dev.waybill.benchmarks.peers;

import java.util.Locale;

/** The shape of each workload, and the journal that suits Artemis best in it. */
enum Workload {
    DURABLE_1(1, 1, 0, "NIO", 20_000),
    DURABLE_16(16, 16, 0, "NIO", 300_000),
    TX_BATCH(1, 1, 100, "NIO", 300_000),
    EXPRESS(1, 1, 0, "NIO", 0),
    FANOUT(1, 8, 0, "MAPPED", 20_000),
    LATENCY(1, 1, 0, "NIO", 0),
    BACKLOG(1, 1, 100, "MAPPED", 20_000);

    final int producers;
    final int consumers;

    /** Messages in a transaction, or 0 for automatic acknowledgement. */
    final int batch;

    final String artemisJournal;
    final int artemisBufferNanos;

    Workload(int producers, int consumers, int batch, String artemisJournal, int artemisBufferNanos) {
        this.producers = producers;
        this.consumers = consumers;
        this.batch = batch;
        this.artemisJournal = artemisJournal;
        this.artemisBufferNanos = artemisBufferNanos;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
