package dev.waybill.engine.catalogue;

import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.selector.Selector;
import org.jspecify.annotations.Nullable;

/**
 * What a subscriber asks for.
 *
 * @param name null only if it is neither durable nor shared
 * @param shared whether it takes several consumers at once
 * @param ignoredPublisher for {@code noLocal}: the publisher whose messages it does not get
 */
public record Subscription(
        Address topic,
        @Nullable SubscriptionName name,
        boolean durable,
        boolean shared,
        Selector selector,
        @Nullable String ignoredPublisher) {

    public Subscription {
        if (name == null && (durable || shared)) {
            throw new IllegalArgumentException("A durable or shared subscription needs a name");
        }
    }

    public boolean wants(StoredMessage message, @Nullable String publisher) {
        return (ignoredPublisher == null || !ignoredPublisher.equals(publisher)) && selector.matches(message, 1);
    }
}
