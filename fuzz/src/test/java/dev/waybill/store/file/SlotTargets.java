package dev.waybill.store.file;

import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Envelope;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.fuzz.Samples;
import dev.waybill.fuzz.Target;
import java.util.Arrays;
import java.util.Map;

/** The file store's entries and prepared branches. */
public final class SlotTargets {
    private static final int KEY_BYTES = 17;

    private SlotTargets() {}

    public static Target<?> all() {
        var envelope = new Envelope(4, 5, 6, false, new OpaqueKey(1, 2), new OpaqueKey(3, 4), 7);
        var content = new Content(envelope, 8, 9, true, null);
        byte[] slot = encode(new Slot(new Entry(1, 2, envelope, Entry.State.BLOCKED, 1, 1, 9, Samples.NOW), content));
        var branch = new Encoder().putString("node").putInt(1);
        content.encode(branch, envelope);
        int stateAt = slot.length - 21;
        branch.putInt(1).putLong(1).putLong(2).putLong(3);
        return Target.anyOf(
                Target.stored(SlotTargets::decode)
                        .writtenBy(SlotTargets::encode)
                        .seeds(slot)
                        .faults(with(slot, KEY_BYTES, 10), with(slot, KEY_BYTES + 1, -1), with(slot, stateAt, 3)),
                Target.stored(StoredBranch::decode)
                        .seeds(branch.toBytes())
                        .faults(new Encoder().putString("node").putInt(-1).toBytes()));
    }

    /** A queue's counts, and the unique keys that a prepared branch holds. */
    public static Target<?> countsAndKeys() {
        return Target.anyOf(
                Target.stored(Counts::decode)
                        .writtenBy(Counts::encode)
                        .seeds(new Counts().encode(), new byte[Counts.EARLIER_BYTES]),
                Target.stored(UniqueKeys::decode)
                        .writtenBy(UniqueKeys::encode)
                        .seeds(UniqueKeys.encode(Map.of(new OpaqueKey(1, 2), Samples.NOW))));
    }

    private static byte[] with(byte[] record, int at, int value) {
        byte[] changed = record.clone();
        changed[at] = (byte) value;
        return changed;
    }

    /** The key, and then the value. */
    private static Slot decode(byte[] input) {
        int split = Math.min(KEY_BYTES, input.length);
        return Slot.decode(Arrays.copyOf(input, split), Arrays.copyOfRange(input, split, input.length));
    }

    private static byte[] encode(Slot slot) {
        return Encoder.join(slot.key(), slot.encode());
    }
}
