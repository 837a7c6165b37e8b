package dev.waybill.engine.catalogue;

import dev.waybill.api.QueueSettings;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.selector.Selector;
import dev.waybill.fuzz.Samples;
import dev.waybill.fuzz.Target;
import java.util.Map;

/** The definitions of queues, topics and subscriptions. */
public final class CatalogueTargets {
    private CatalogueTargets() {}

    public static Target<?> destination() {
        QueueSettings settings = QueueSettings.parse(Map.of(
                "label",
                "L",
                "maxBytes",
                "5MB",
                "history",
                "1h",
                "journal",
                "on",
                "recipients",
                "bob",
                "category",
                "55ee8f32-cce9-11cf-b108-0020afd61ce9"));
        byte[] stored = new DestinationDefinition(
                        1, Address.queue("orders"), "alice", settings, Holdings.UNPROTECTED, false)
                .encode();
        byte[] format1 = stored.clone();
        format1[0] = 1;
        return Target.stored(DestinationDefinition::decode)
                .writtenBy(DestinationDefinition::encode)
                .seeds(stored, format1)
                .faults(
                        Samples.replace(
                                stored,
                                new Encoder().putString("alice").putInt(10),
                                new Encoder().putString("alice").putInt(-1)),
                        Samples.replace(
                                stored,
                                new Encoder().putLong(settings.maxRetryDelay().toNanos()),
                                new Encoder().putLong(Long.MAX_VALUE)),
                        Samples.replace(stored, settings.category().toString(), "none"));
    }

    public static Target<?> subscription() {
        var terms = new Subscription(
                Address.topic("news"),
                new SubscriptionName("client", "name"),
                true,
                false,
                Selector.parse("a = 1"),
                "me");
        byte[] stored = new SubscriptionDefinition(1, terms, "alice", false, "orders").encode();
        return Target.stored(input -> SubscriptionDefinition.decode(SubscriptionDefinition.KEY_PREFIX, input))
                .writtenBy(SubscriptionDefinition::encode)
                .seeds(stored)
                .faults(
                        Samples.replace(stored, "name", ""),
                        Samples.replace(stored, "name", "\n"),
                        Samples.replace(stored, "a = 1", "a ?"));
    }
}
