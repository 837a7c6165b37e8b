package dev.waybill.engine.operate;

import dev.waybill.engine.codec.Encoder;
import dev.waybill.fuzz.Samples;
import dev.waybill.fuzz.Target;

/** What a node tells the others of its consumers. */
public final class ReportTargets {
    private ReportTargets() {}

    public static Target<?> consumers() {
        var report = new Encoder().putLong(1).putString("node").putLong(Samples.NOW);
        // A queue and its counts, then a consumer, then a hold.
        report.putLong(7).putLong(3).putLong(2).putLong(1).putBoolean(true);
        report.putInt(1)
                .putString("alice")
                .putLong(Samples.NOW)
                .putString("a = 1")
                .putBoolean(false);
        report.putInt(1)
                .putLong(9)
                .putInt(4)
                .putString("alice")
                .putLong(Samples.NOW)
                .putBoolean(true);
        return Target.stored(NodeReport::decode).writtenBy(NodeReport::encode).seeds(report.toBytes());
    }
}
