package dev.waybill.engine.operate;

import dev.waybill.api.operate.Diagnosis;
import dev.waybill.engine.catalogue.Elsewhere.Hold;
import dev.waybill.engine.catalogue.Elsewhere.Work;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;

/**
 * What a node tells the others of its consumers. It holds no message content.
 *
 * @param run tells this start of the node from every other
 * @param queues by number, less those in which it has done nothing
 */
record NodeReport(long run, String node, Instant startedAt, Map<Long, Work> queues) {
    /** Nodes of different versions may run together, so a new format needs a new subject. */
    static final String SUBJECT = "queues 1";

    static NodeReport decode(byte[] posted) {
        var in = new Decoder(posted);
        var report = new NodeReport(in.getLong(), in.getString(), Instant.ofEpochMilli(in.getLong()), new HashMap<>());
        while (in.hasMore()) {
            report.queues.put(in.getLong(), getWork(in, report.node));
        }
        return report;
    }

    byte[] encode() {
        var out = new Encoder().putLong(run).putString(node).putLong(startedAt.toEpochMilli());
        queues.forEach((id, work) -> putWork(out.putLong(id), work));
        return out.toBytes();
    }

    private static void putWork(Encoder out, Work work) {
        out.putLong(work.consumed())
                .putLong(work.failedAttempts())
                .putLong(work.dropped())
                .putBoolean(work.asking());
        out.putInt(work.consumers().size());
        for (Diagnosis.OpenConsumer one : work.consumers()) {
            out.putString(one.principal())
                    .putLong(one.since().toEpochMilli())
                    .putString(one.selector())
                    .putBoolean(one.paused());
        }
        out.putInt(work.holds().size());
        for (Hold one : work.holds()) {
            out.putLong(one.entryId())
                    .putInt(one.priority())
                    .putString(one.principal())
                    .putLong(one.since())
                    .putBoolean(one.open());
        }
    }

    private static Work getWork(Decoder in, String node) {
        return new Work(
                in.getLong(),
                in.getLong(),
                in.getLong(),
                in.getBoolean(),
                in.getAll(same -> new Diagnosis.OpenConsumer(
                        in.getString(), Instant.ofEpochMilli(in.getLong()), in.getString(), in.getBoolean(), node)),
                in.getAll(same ->
                        new Hold(node, in.getLong(), in.getInt(), in.getString(), in.getLong(), in.getBoolean())));
    }
}
