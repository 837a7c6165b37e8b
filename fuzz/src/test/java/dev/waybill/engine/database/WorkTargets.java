package dev.waybill.engine.database;

import dev.waybill.engine.codec.Encoder;
import dev.waybill.fuzz.Samples;
import dev.waybill.fuzz.Target;

/** What the SQL functions leave for the engine. */
public final class WorkTargets {
    private WorkTargets() {}

    public static Target<?> work() {
        return Target.stored(Work::decode).seeds(work("db:shop", 1)).faults(work("db:*", 1), work("db:shop", -1));
    }

    private static byte[] work(String by, int recipients) {
        return new Encoder()
                .putByte(1)
                .putString("SEND")
                .putLong(Samples.NOW)
                .putString(by)
                .putLong(1)
                .putInt(0)
                .putLong(0)
                .putInt(recipients)
                .putLong(2)
                .putBytes(Samples.withEveryNote().encode())
                .toBytes();
    }
}
