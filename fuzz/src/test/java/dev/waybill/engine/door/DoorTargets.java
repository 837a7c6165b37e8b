package dev.waybill.engine.door;

import dev.waybill.api.operate.DoorStatus;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.fuzz.Target;
import java.time.Instant;

/** What a server tells the others of a door. */
public final class DoorTargets {
    private DoorTargets() {}

    public static Target<?> status() {
        return Target.stored(input -> Doors.decode(new Decoder(input)))
                .writtenBy(DoorTargets::encode)
                .seeds(encode(new DoorStatus(
                        DoorStatus.Kind.MAIL, "mail", "one", DoorStatus.State.FAILING, "", 1, 2, "no", Instant.EPOCH)));
    }

    private static byte[] encode(DoorStatus door) {
        var out = new Encoder();
        Doors.encode(door, out);
        return out.toBytes();
    }
}
