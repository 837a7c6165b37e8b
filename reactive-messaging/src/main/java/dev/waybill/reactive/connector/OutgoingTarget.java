package dev.waybill.reactive.connector;

import static dev.waybill.reactive.connector.ChannelSettings.DELAY;
import static dev.waybill.reactive.connector.ChannelSettings.PERSISTENT;
import static dev.waybill.reactive.connector.ChannelSettings.PRIORITY;
import static dev.waybill.reactive.connector.ChannelSettings.TIME_TO_LIVE;

import dev.waybill.api.Waybill;
import dev.waybill.reactive.OutgoingMetadata;
import dev.waybill.reactive.SentMetadata;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.JMSRuntimeException;
import java.time.Duration;
import org.eclipse.microprofile.reactive.messaging.Message;

/** Where an outgoing channel's settings send a message, and with which headers. */
final class OutgoingTarget {
    private static final long LONGEST_MILLIS = Duration.ofDays(36_500).toMillis();

    private final ChannelSettings settings;
    private final Payloads payloads;
    private final int priority;
    private final long delayMillis;
    private final long timeToLiveMillis;
    private final boolean persistent;

    OutgoingTarget(ChannelSettings settings, Payloads payloads) {
        this.settings = settings;
        this.payloads = payloads;
        priority = (int) settings.number(PRIORITY, 0, 9, jakarta.jms.Message.DEFAULT_PRIORITY);
        delayMillis = settings.number(DELAY, 0, LONGEST_MILLIS, 0);
        timeToLiveMillis = settings.number(TIME_TO_LIVE, 0, LONGEST_MILLIS, 0);
        persistent = settings.isTrueOrUnset(PERSISTENT);
    }

    void check(ConnectionFactory factory) {
        try (JMSContext jms = factory.createContext()) {
            Waybill.of(factory).checkSend(destination(jms));
        } catch (JMSException | JMSRuntimeException e) {
            throw settings.refused(settings.isTopic() ? ChannelSettings.TOPIC : ChannelSettings.QUEUE, e);
        }
    }

    /** Returns once the message is stored. It keeps none of the server's pooled connections between messages. */
    SentMetadata send(ConnectionFactory factory, Message<?> message) throws JMSException {
        try (JMSContext jms = factory.createContext()) {
            JMSProducer producer = jms.createProducer()
                    .setPriority(priority)
                    .setDeliveryDelay(delayMillis)
                    .setTimeToLive(timeToLiveMillis)
                    .setDeliveryMode(persistent ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT);
            Destination destination = message.getMetadata()
                    .get(OutgoingMetadata.class)
                    .orElse(OutgoingMetadata.none())
                    .applyTo(jms, producer, destination(jms));
            jakarta.jms.Message sent = payloads.write(jms, message.getPayload());
            producer.send(destination, sent);
            return new SentMetadata(sent.getJMSMessageID());
        }
    }

    private Destination destination(JMSContext jms) {
        String name = settings.destination();
        return settings.isTopic() ? jms.createTopic(name) : jms.createQueue(name);
    }
}
