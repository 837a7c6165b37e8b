package dev.waybill.console.rest;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.Options;
import dev.waybill.api.admin.Keys;
import dev.waybill.api.operate.FoundMessage;
import dev.waybill.console.json.Views;
import jakarta.jms.BytesMessage;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.ObjectMessage;
import jakarta.jms.StreamMessage;
import jakarta.jms.TextMessage;
import jakarta.jms.Topic;
import jakarta.json.JsonObjectBuilder;
import jakarta.json.JsonValue;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.Enumeration;
import java.util.Objects;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A message as JSON. */
final class MessageJson {
    static final String GROUP = "JMSXGroupID";

    private static final int BROWSED_BODY_BYTES = 64 << 10;

    /** A multiple of three, so that Base64 pads only the last. */
    private static final int PIECE_BYTES = 48 << 10;

    /** How much of a message to show. Each has all that the one before has. */
    enum Detail {
        HEADERS,
        /** With the body's type and size. */
        PROPERTIES,
        START_OF_BODY
    }

    private MessageJson() {}

    /** Its size in the store is {@code storedBytes}, because {@code sizeBytes} is the body's. */
    static JsonObjectBuilder of(FoundMessage found, Detail detail) {
        return withOwnPayload(found.message(), detail)
                .add("position", found.position())
                .add("state", Views.of(found.state()))
                .add("arrivedAt", Views.of(found.arrivedAt()))
                .add("dueAt", Views.of(found.dueAt()))
                .add("attempts", found.attempts())
                .add("storedBytes", found.sizeBytes())
                .add("heldBy", Views.of(found.heldBy()))
                .add("heldSince", Views.of(found.heldSince()))
                .add("signer", Views.of(found.signer()))
                .add("encrypted", found.encrypted())
                .add("failures", found.failures());
    }

    /** The caller gives the payload, because reading one copies the body and uses up a stream. */
    static JsonObjectBuilder of(Message message, Optional<Payload> payload, Detail detail) throws JMSException {
        JsonObjectBuilder view = headers(message);
        if (detail == Detail.HEADERS) {
            return view.addNull("bodyType");
        }
        addProperties(view, message);
        payload.ifPresent(body -> addBody(view, body, detail));
        return view.add("bodyType", bodyType(message));
    }

    /** Adds the whole body to a view as it is written, because one of 64 MiB must not be copied over and over. */
    static Reply withWholeBody(JsonObjectBuilder view, Payload payload) {
        String closed = view.add("truncated", false).build().toString();
        byte[] start = (closed.substring(0, closed.length() - 1)
                        + (payload.text ? ",\"body\":\"" : ",\"bodyBase64\":\""))
                .getBytes(UTF_8);
        return Reply.of(200, "application/json", out -> {
            out.write(start);
            for (int from = 0; from < payload.bytes.length; from += PIECE_BYTES) {
                byte[] piece =
                        Arrays.copyOfRange(payload.bytes, from, Math.min(payload.bytes.length, from + PIECE_BYTES));
                out.write(payload.text ? escaped(piece) : Base64.getEncoder().encode(piece));
            }
            out.write(new byte[] {'"', '}'});
        });
    }

    private static JsonObjectBuilder withOwnPayload(Message message, Detail detail) {
        try {
            return of(message, detail == Detail.HEADERS ? Optional.empty() : Payload.of(message), detail);
        } catch (JMSException e) {
            throw Payload.unchecked(e);
        }
    }

    /** JSON escapes only ASCII, so reading each byte as a character keeps one that is cut in two. */
    private static byte[] escaped(byte[] utf8) {
        String quoted = Views.of(new String(utf8, ISO_8859_1)).toString();
        return quoted.substring(1, quoted.length() - 1).getBytes(ISO_8859_1);
    }

    private static JsonObjectBuilder headers(Message message) throws JMSException {
        long expiry = message.getJMSExpiration();
        return Views.object()
                .add("id", message.getJMSMessageID())
                .add("sentAt", time(message.getJMSTimestamp()))
                .add("priority", message.getJMSPriority())
                .add("correlationId", Views.of(message.getJMSCorrelationID()))
                .add("sender", text(message, "JMSXUserID"))
                .add("signer", text(message, Keys.SIGNER))
                .add("label", text(message, Options.LABEL))
                .add("group", text(message, GROUP))
                .add("type", Views.of(message.getJMSType()))
                .add("replyTo", Views.of(name(message.getJMSReplyTo())))
                .add("expiresAt", expiry == 0 ? JsonValue.NULL : time(expiry))
                .add("persistent", message.getJMSDeliveryMode() == DeliveryMode.PERSISTENT)
                .add("deadLetter", message.propertyExists(DeadLetters.REASON) ? deadLetter(message) : JsonValue.NULL);
    }

    private static JsonValue deadLetter(Message message) throws JMSException {
        return Views.object()
                .add("reason", text(message, DeadLetters.REASON))
                .add("detail", Objects.requireNonNullElse(message.getStringProperty(DeadLetters.DETAIL), ""))
                .add("origin", text(message, DeadLetters.ORIGIN))
                .add("subscription", text(message, DeadLetters.SUBSCRIPTION))
                .add("at", time(message.getLongProperty(DeadLetters.TIME)))
                .add("attempts", message.getIntProperty(DeadLetters.ATTEMPTS))
                .add("failures", Objects.requireNonNullElse(message.getStringProperty(DeadLetters.FAILURES), ""))
                .build();
    }

    private static void addProperties(JsonObjectBuilder view, Message message) throws JMSException {
        JsonObjectBuilder values = Views.object();
        JsonObjectBuilder types = Views.object();
        for (Enumeration<?> names = message.getPropertyNames(); names.hasMoreElements(); ) {
            String name = names.nextElement().toString();
            Object value = message.getObjectProperty(name);
            values.add(name, Views.of(value));
            types.add(name, PropertyType.of(value).toString());
        }
        view.add("properties", values).add("propertyTypes", types);
    }

    private static void addBody(JsonObjectBuilder view, Payload payload, Detail detail) {
        view.add("contentType", payload.type).add("sizeBytes", payload.bytes.length);
        if (detail == Detail.PROPERTIES) {
            return;
        }
        byte[] shown = payload.start(BROWSED_BODY_BYTES);
        view.add("truncated", shown.length < payload.bytes.length)
                .add(payload.text ? "body" : "bodyBase64", Views.of(payload.text ? new String(shown, UTF_8) : shown));
    }

    private static String bodyType(Message message) {
        if (message instanceof TextMessage) {
            return "TEXT";
        } else if (message instanceof BytesMessage) {
            return "BYTES";
        } else if (message instanceof MapMessage) {
            return "MAP";
        } else if (message instanceof StreamMessage) {
            return "STREAM";
        }
        return message instanceof ObjectMessage ? "OBJECT" : "NONE";
    }

    private static @Nullable String name(@Nullable Destination destination) throws JMSException {
        if (destination instanceof jakarta.jms.Queue queue) {
            return queue.getQueueName();
        }
        return destination instanceof Topic topic ? topic.getTopicName() : null;
    }

    private static JsonValue text(Message message, String property) throws JMSException {
        return Views.of(message.getStringProperty(property));
    }

    private static JsonValue time(long millis) {
        return Views.of(Instant.ofEpochMilli(millis));
    }
}
