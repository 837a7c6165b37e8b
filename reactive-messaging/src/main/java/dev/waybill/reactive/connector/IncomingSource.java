package dev.waybill.reactive.connector;

import static dev.waybill.reactive.connector.ChannelSettings.DURABLE;
import static dev.waybill.reactive.connector.ChannelSettings.QUEUE;
import static dev.waybill.reactive.connector.ChannelSettings.SELECTOR;
import static dev.waybill.reactive.connector.ChannelSettings.SUBSCRIPTION;
import static dev.waybill.reactive.connector.ChannelSettings.TOPIC;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.LeaseConsumer;
import dev.waybill.api.Waybill;
import dev.waybill.api.WaybillException;
import java.util.List;
import java.util.UUID;

/** The queue or subscription that an incoming channel's settings name. */
final class IncomingSource {
    private final ChannelSettings settings;
    private final boolean durable;
    private final String subscription;

    /** The id makes a name for a subscription that the copies of one channel share, and nobody else. */
    IncomingSource(ChannelSettings settings, UUID application) {
        this.settings = settings;
        durable = settings.isTrueOrUnset(DURABLE);
        subscription = settings.text(SUBSCRIPTION).orElse(settings.channel() + "-" + application);
        for (String name : List.of(SUBSCRIPTION, DURABLE)) {
            if (!settings.isTopic() && settings.text(name).isPresent()) {
                throw settings.invalid(name, "needs a topic, but the channel reads a queue");
            }
        }
        if (settings.isTopic() && durable && settings.text(SUBSCRIPTION).isEmpty()) {
            throw settings.invalid(
                    SUBSCRIPTION, "is required. To miss what is sent while the application is down, set durable=false");
        }
    }

    LeaseConsumer open(Waybill waybill) {
        String selector = settings.text(SELECTOR).orElse(null);
        try {
            return settings.isTopic()
                    ? waybill.subscribe(settings.destination(), subscription, durable, selector)
                    : waybill.consume(settings.destination(), selector);
        } catch (WaybillException e) {
            String destination = settings.isTopic() ? TOPIC + " or " + SUBSCRIPTION : QUEUE;
            throw settings.refused(e.code() == ErrorCode.INVALID_SELECTOR ? SELECTOR : destination, e);
        }
    }
}
