package dev.waybill.engine.message;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.fuzz.Samples;
import dev.waybill.fuzz.Target;

/** A message as any store holds it. */
public final class MessageTargets {
    private MessageTargets() {}

    public static Target<?> stored() {
        return Target.stored(StoredMessage::decode)
                .writtenBy(StoredMessage::encode)
                .then(StoredMessage::engineProperties)
                .seeds(Samples.plain().map(StoredMessage::encode).toArray(byte[][]::new))
                .seeds(Samples.withEveryNote().encode());
    }

    public static Target<?> values() {
        return Target.stored(input -> new Decoder(input).getValues())
                .writtenBy(values -> new Encoder().putValues(values).toBytes())
                .seeds(new Encoder().putValues(Samples.values()).toBytes())
                .faults(new Encoder().putInt(-1).toBytes());
    }
}
