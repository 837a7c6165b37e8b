package dev.waybill.engine.catalogue;

import org.jspecify.annotations.Nullable;

/** What identifies a durable subscription, whatever its topic. */
public record SubscriptionName(@Nullable String clientId, String name) {
    public SubscriptionName {
        DestinationNames.checkPrintable("A subscription's name", name);
        if (clientId != null) {
            DestinationNames.checkPrintable("A client id", clientId);
        }
    }

    @Override
    public String toString() {
        return "subscription '" + name + "'" + (clientId == null ? "" : " of client '" + clientId + "'");
    }
}
