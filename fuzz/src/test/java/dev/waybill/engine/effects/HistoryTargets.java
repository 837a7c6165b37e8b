package dev.waybill.engine.effects;

import dev.waybill.api.MessageEvent;
import dev.waybill.api.QueueSettings;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.Holdings;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.message.Address;
import dev.waybill.fuzz.Samples;
import dev.waybill.fuzz.Target;

/** An event in a message's history. */
public final class HistoryTargets {
    private HistoryTargets() {}

    public static Target<?> event() {
        var place = new DestinationDefinition(
                1,
                Address.queue("orders"),
                "alice",
                QueueSettings.defaults(),
                new Holdings(Holdings.Index.PLAIN, false, false),
                false);
        return Target.stored(input -> History.decode(place, input, true))
                .seeds(new Encoder()
                        .putByte(1)
                        .putString(MessageEvent.Kind.ATTEMPT_FAILED.name())
                        .putLong(Samples.NOW)
                        .putString("subscription")
                        .putString("alice")
                        .putInt(2)
                        .putString("detail")
                        .putString("failure")
                        .toBytes());
    }
}
