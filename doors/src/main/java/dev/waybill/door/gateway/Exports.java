package dev.waybill.door.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.door.Tally;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.store.Entry;
import dev.waybill.security.Sha256;
import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.IllegalStateRuntimeException;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sends Waybill's messages as the provider's. */
final class Exports {
    private static final String MESSAGE_ID = "WaybillMessageID";
    private static final String REPLY_TO = "WaybillReplyTo";

    private static final Set<String> GROUP_PROPERTIES = Set.of(Message.GROUP_ID, "JMSXGroupSeq");

    private final Session session;
    private final GatewaySettings settings;
    private final MessageProducer producer;
    private final boolean keyed;

    /** @param keyed whether each gets a duplicate key */
    Exports(Session session, GatewaySettings settings, Route route, boolean keyed) throws JMSException {
        this.session = session;
        this.settings = settings;
        this.keyed = keyed;
        producer = session.createProducer(route.remoteIn(session));
    }

    /** What JMS and Waybill set by themselves stays behind, either way. */
    static boolean crosses(String property) {
        return GROUP_PROPERTIES.contains(property) || !property.matches("(?s)JMSX.*|(?i:JMS_Waybill_).*");
    }

    void send(Entry entry, StoredMessage stored, long now) throws JMSException, Unconvertible {
        Message own = stored.message();
        jakarta.jms.Message foreign = blank(own.body().type());
        Destination replyTo = replyTo(own);
        try {
            fill(foreign, own.body());
            describe(foreign, own, entry, replyTo);
        } catch (jakarta.jms.IllegalStateException | IllegalStateRuntimeException closed) {
            throw closed;
        } catch (JMSException | RuntimeException e) {
            throw new Unconvertible(Tally.describe(e));
        }
        long expiresAt = stored.isLive() ? entry.envelope().expiresAt() : 0;
        try {
            producer.send(
                    foreign,
                    own.persistent() ? DeliveryMode.PERSISTENT : DeliveryMode.NON_PERSISTENT,
                    own.priority(),
                    expiresAt == 0 ? 0 : Math.max(1, expiresAt - now));
        } catch (MessageFormatException e) {
            throw new Unconvertible(Tally.describe(e));
        }
    }

    private jakarta.jms.Message blank(Body.Type type) throws JMSException, Unconvertible {
        return switch (type) {
            case NONE -> session.createMessage();
            case TEXT -> session.createTextMessage();
            case BYTES -> session.createBytesMessage();
            case MAP -> session.createMapMessage();
            case STREAM -> session.createStreamMessage();
            case OBJECT -> throw Unconvertible.object();
        };
    }

    private static void fill(jakarta.jms.Message foreign, Body body) throws JMSException {
        byte[] bytes = body.bytes();
        if (bytes == null) {
            return;
        }
        switch (body.type()) {
            case TEXT -> ((TextMessage) foreign).setText(new String(bytes, UTF_8));
            case BYTES -> ((BytesMessage) foreign).writeBytes(bytes);
            case MAP -> {
                for (var value : new Decoder(bytes).getValues().entrySet()) {
                    ((MapMessage) foreign).setObject(value.getKey(), value.getValue());
                }
            }
            case STREAM -> {
                for (var values = new Decoder(bytes); values.hasMore(); ) {
                    ((StreamMessage) foreign).writeObject(values.getValue());
                }
            }
            default -> throw new AssertionError(body.type());
        }
    }

    private void describe(jakarta.jms.Message foreign, Message own, Entry entry, @Nullable Destination replyTo)
            throws JMSException {
        for (var property : own.properties().entrySet()) {
            if (crosses(property.getKey()) && !property.getKey().equals(settings.duplicateKeyProperty())) {
                foreign.setObjectProperty(property.getKey(), property.getValue());
            }
        }
        foreign.setStringProperty(MESSAGE_ID, own.id());
        if (keyed) {
            // A sender may repeat an id, and a replayed dead letter does.
            foreign.setStringProperty(
                    settings.duplicateKeyProperty(),
                    Sha256.hex((entry.queue() + " " + entry.id() + " " + entry.arrivedAt() + " " + own.id())
                            .getBytes(UTF_8)));
        }
        if (own.correlationId() != null) {
            foreign.setJMSCorrelationID(own.correlationId());
        }
        if (own.type() != null) {
            foreign.setJMSType(own.type());
        }
        if (replyTo != null) {
            foreign.setJMSReplyTo(replyTo);
        } else if (own.replyTo() != null) {
            foreign.setStringProperty(REPLY_TO, own.replyTo().name());
        }
    }

    /** The provider's queue from which a route brings replies to where the sender wants them. */
    private @Nullable Destination replyTo(Message own) throws JMSException {
        for (Route back : settings.routes()) {
            if (!back.outbound()
                    && own.replyTo() != null
                    && back.local().equals(own.replyTo().name())) {
                return back.remoteIn(session);
            }
        }
        return null;
    }
}
