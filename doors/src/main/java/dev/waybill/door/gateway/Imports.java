package dev.waybill.door.gateway;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.Options;
import dev.waybill.door.Tally;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.codec.Utf8;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.Limits;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.Soundness;
import dev.waybill.engine.store.Envelope;
import dev.waybill.security.Sha256;
import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.IllegalStateRuntimeException;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.MessageEOFException;
import jakarta.jms.ObjectMessage;
import jakarta.jms.Queue;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import java.security.MessageDigest;
import java.util.Collections;
import java.util.Enumeration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Makes Waybill's messages of the provider's. */
final class Imports {
    private static final String REPLY_TO = "ProviderReplyTo";

    /** Artemis and IBM MQ show their own notes as properties. Sent back, those would steer them. */
    private static final Pattern PROVIDERS_OWN = Pattern.compile("_+AMQ_.*|JMS_IBM_.*");

    private final GatewaySettings settings;
    private final Route route;
    private final Address destination;
    private final boolean keyed;

    /** @param keyed whether each gets a duplicate key */
    Imports(GatewaySettings settings, Route route, Address destination, boolean keyed) {
        this.settings = settings;
        this.route = route;
        this.destination = destination;
        this.keyed = keyed;
    }

    Message convert(jakarta.jms.Message foreign, long now) throws JMSException, Unconvertible {
        try {
            return read(foreign, now);
        } catch (jakarta.jms.IllegalStateException | IllegalStateRuntimeException closed) {
            throw closed;
        } catch (JMSException | RuntimeException e) {
            throw new Unconvertible(Tally.describe(e));
        }
    }

    private Message read(jakarta.jms.Message foreign, long now) throws JMSException, Unconvertible {
        Body body = bodyOf(foreign);
        String id = foreign.getJMSMessageID();
        long timestamp = foreign.getJMSTimestamp();
        boolean persistent = foreign.getJMSDeliveryMode() == DeliveryMode.PERSISTENT;
        Map<String, @Nullable Object> properties = propertiesOf(foreign);
        if (keyed && persistent && id != null) {
            // Some providers let an application choose the id, and so repeat it.
            MessageDigest key = Sha256.newDigest();
            key.update((settings.name() + " " + route + " " + id + " " + timestamp + " ").getBytes(UTF_8));
            properties.put(Options.DUPLICATE_KEY, HexFormat.of().formatHex(key.digest(body.bytesOrNone())));
        }
        long sentAt = timestamp > 0 ? Math.min(timestamp, now) : now;
        var own = new Message(
                id != null && id.startsWith("ID:") && id.length() <= Limits.NAME_CHARS ? id : "ID:" + UUID.randomUUID(),
                destination,
                sentAt,
                sentAt,
                Math.max(0, foreign.getJMSExpiration()),
                Math.max(0, Math.min(foreign.getJMSPriority(), Envelope.MAX_PRIORITY)),
                persistent,
                foreign.getJMSCorrelationID(),
                replyTo(foreign.getJMSReplyTo(), properties),
                foreign.getJMSType(),
                properties,
                body);
        Soundness.requireHeaders(own);
        return own;
    }

    private static Map<String, @Nullable Object> propertiesOf(jakarta.jms.Message foreign) throws JMSException {
        Map<String, @Nullable Object> properties = new LinkedHashMap<>();
        for (String name : namesIn(foreign.getPropertyNames())) {
            if (Exports.crosses(name) && !PROVIDERS_OWN.matcher(name).matches()) {
                Object value = foreign.getObjectProperty(name);
                properties.put(
                        name, value instanceof byte[] bytes ? HexFormat.of().formatHex(bytes) : value);
            }
        }
        return properties;
    }

    /** The queue here from which a route takes replies to where the sender wants them. Failing that, a property has the name. */
    private @Nullable Address replyTo(@Nullable Destination foreign, Map<String, @Nullable Object> properties)
            throws JMSException {
        if (foreign == null) {
            return null;
        }
        String name = foreign instanceof Queue queue
                ? queue.getQueueName()
                : foreign instanceof Topic topic ? "topic://" + topic.getTopicName() : foreign.toString();
        for (Route back : settings.routes()) {
            if (back.outbound() && bare(back.remote()).equals(bare(name))) {
                return Address.queue(back.local());
            }
        }
        properties.put(REPLY_TO, name);
        return null;
    }

    /** IBM MQ gives a queue's name as {@code queue://MANAGER/NAME?options}. */
    private static String bare(String name) {
        return name.replaceFirst("^queue://[^/]*/([^?]*).*", "$1");
    }

    private static Body bodyOf(jakarta.jms.Message foreign) throws JMSException, Unconvertible {
        if (foreign instanceof TextMessage text) {
            String value = text.getText();
            return new Body(Body.Type.TEXT, value == null ? null : Utf8.encode(value));
        } else if (foreign instanceof BytesMessage bytes) {
            Limits.require("Bytes in a message's body", bytes.getBodyLength(), Limits.BODY_BYTES);
            return new Body(Body.Type.BYTES, bytesOf(bytes));
        } else if (foreign instanceof MapMessage map) {
            Map<String, @Nullable Object> values = new HashMap<>();
            for (String name : namesIn(map.getMapNames())) {
                values.put(name, map.getObject(name));
            }
            return new Body(Body.Type.MAP, new Encoder().putValues(values).toBytes());
        } else if (foreign instanceof StreamMessage stream) {
            return new Body(Body.Type.STREAM, valuesOf(stream));
        } else if (foreign instanceof ObjectMessage) {
            throw Unconvertible.object();
        }
        return Body.NONE;
    }

    private static byte[] bytesOf(BytesMessage message) throws JMSException {
        byte[] bytes = new byte[(int) message.getBodyLength()];
        if (bytes.length > 0 && message.readBytes(bytes) < bytes.length) {
            throw new JMSException("The provider gave only a part of a message");
        }
        return bytes;
    }

    private static byte[] valuesOf(StreamMessage stream) throws JMSException {
        var out = new Encoder();
        try {
            while (true) {
                Limits.require(
                        "Bytes in a message's body",
                        out.putValue(stream.readObject()).sizeBytes(),
                        Limits.BODY_BYTES);
            }
        } catch (MessageEOFException end) {
            return out.toBytes();
        }
    }

    private static List<String> namesIn(Enumeration<?> names) {
        return Collections.list(names).stream().map(String::valueOf).toList();
    }
}
