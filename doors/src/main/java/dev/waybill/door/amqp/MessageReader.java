package dev.waybill.door.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.engine.codec.Utf8;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.Soundness;
import dev.waybill.engine.store.Envelope;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.Properties;
import org.jspecify.annotations.Nullable;

/** Makes Waybill's message of an AMQP one, by the JMS mapping. */
final class MessageReader {
    /** Beyond this difference between the clocks, a client's times to live count from the arrival. */
    private static final long SKEW_MILLIS = 5000;

    private static final Pattern TEXTUAL = Pattern.compile(
            "(?is)\\s*(text/[^;]+|application/([^;]*\\+)?(json|xml)|application/(xml-dtd|javascript|ecmascript))\\s*(;.*)?");
    private static final Pattern CHARSET = Pattern.compile("(?i);\\s*charset\\s*=\\s*\"?([^\\s\";]+)");

    private final Addresses addresses;
    private final @Nullable Address destination;

    /** With no destination, each message names its own. */
    MessageReader(Addresses addresses, @Nullable Address destination) {
        this.addresses = addresses;
        this.destination = destination;
    }

    Message read(Sections amqp, long now) {
        Properties fields = amqp.properties;
        long created = fields.getCreationTime() > 0 ? fields.getCreationTime() : now;
        long skew = Math.abs(now - created) > SKEW_MILLIS ? now - created : 0;
        long sentAt = skew < 0 ? now : created;
        var message = new Message(
                fields.getMessageId() == null ? "ID:" + UUID.randomUUID() : Ids.toMessageId(fields.getMessageId()),
                destination == null ? address(amqp, fields.getTo(), Words.DESTINATION_TYPE) : destination,
                sentAt,
                Values.toJms(amqp.annotations.get(Words.DELIVERY_TIME)) instanceof Long time
                        ? Math.max(time, sentAt)
                        : sentAt,
                expiry(amqp, now, skew),
                Math.min(Byte.toUnsignedInt(amqp.header.getPriority()), Envelope.MAX_PRIORITY),
                isPersistent(amqp),
                fields.getCorrelationId() == null ? null : Ids.toCorrelationId(fields.getCorrelationId()),
                fields.getReplyTo() == null || fields.getReplyTo().isBlank()
                        ? null
                        : address(amqp, fields.getReplyTo(), Words.REPLY_TO_TYPE),
                fields.getSubject(),
                properties(amqp),
                body(amqp));
        Soundness.requireHeaders(message);
        return message;
    }

    private Address address(Sections amqp, @Nullable String text, Symbol annotation) {
        return addresses.read(text, Addresses.kindOfAnnotation(amqp.annotations.get(annotation)));
    }

    private static long expiry(Sections amqp, long now, long skew) {
        long absolute = amqp.properties.getAbsoluteExpiryTime();
        boolean hasTimeToLive = amqp.header.hasTimeToLive() && amqp.header.getTimeToLive() > 0;
        return hasTimeToLive && (absolute == 0 || skew != 0) ? now + amqp.header.getTimeToLive() : absolute;
    }

    /** AMQP's default is 'not durable', which few who leave the header out have chosen. A JMS client leaves it out on purpose. */
    private static boolean isPersistent(Sections amqp) {
        return amqp.header.isDurable()
                || !(amqp.header.hasDurable() || amqp.annotations.containsKey(Words.MESSAGE_TYPE));
    }

    private static Map<String, @Nullable Object> properties(Sections amqp) {
        Map<String, @Nullable Object> all = new LinkedHashMap<>();
        amqp.applicationProperties.forEach(
                (name, value) -> all.put(name, value instanceof Character ? value.toString() : value));
        Properties fields = amqp.properties;
        String contentType = fields.getContentType();
        putIfGiven(all, Message.GROUP_ID, fields.getGroupId());
        putIfGiven(all, Words.REPLY_TO_GROUP, fields.getReplyToGroupId());
        putIfGiven(all, Words.CONTENT_ENCODING, fields.getContentEncoding());
        if (!Words.OCTETS.equals(contentType) && !Words.SERIALIZED.equals(contentType)) {
            putIfGiven(all, Words.CONTENT_TYPE, contentType);
        }
        // Some clients write a sequence of 0 into every message.
        if (fields.hasGroupSequence() && (fields.getGroupSequence() != 0 || fields.getGroupId() != null)) {
            all.put(Words.GROUP_SEQUENCE, (int) fields.getGroupSequence());
        }
        all.keySet().removeIf(Message::isEngineProperty);
        return all;
    }

    private static void putIfGiven(Map<String, @Nullable Object> all, String name, @Nullable String value) {
        if (value != null && !value.isEmpty()) {
            all.putIfAbsent(name, value);
        }
    }

    private static Body body(Sections amqp) {
        Body.Type declared = amqp.annotations.get(Words.MESSAGE_TYPE) instanceof Number code
                        && code.intValue() >= 0
                        && code.intValue() < Words.BODY_TYPES.size()
                ? Words.BODY_TYPES.get(code.intValue())
                : null;
        String contentType = requireNonNullElse(amqp.properties.getContentType(), "");
        Body body = amqp.body;
        if (body == null) {
            return new Body(requireNonNullElse(declared, Body.Type.NONE), null);
        } else if (amqp.isData && contentType.equals(Words.SERIALIZED)) {
            return new Body(Body.Type.OBJECT, MessageWriter.isSerializedNull(body.bytesOrNone()) ? null : body.bytes());
        }
        boolean isText = declared == null
                ? TEXTUAL.matcher(contentType).matches() && amqp.properties.getContentEncoding() == null
                : declared == Body.Type.TEXT;
        return amqp.isData && isText ? textOrBytes(body, contentType) : body;
    }

    /** Bytes that are not what their content type says stay bytes, so that none is lost. */
    private static Body textOrBytes(Body bytes, String contentType) {
        Matcher named = CHARSET.matcher(contentType);
        try {
            Charset charset = named.find() ? Charset.forName(named.group(1)) : UTF_8;
            String text = charset.newDecoder()
                    .decode(ByteBuffer.wrap(bytes.bytesOrNone()))
                    .toString();
            return new Body(Body.Type.TEXT, Utf8.encode(text));
        } catch (CharacterCodingException | IllegalArgumentException notText) {
            return bytes;
        }
    }
}
