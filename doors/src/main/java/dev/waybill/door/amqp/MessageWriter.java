package dev.waybill.door.amqp;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.store.Entry;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.buffer.ProtonBufferAllocator;
import org.apache.qpid.protonj2.codec.CodecFactory;
import org.apache.qpid.protonj2.codec.Encoder;
import org.apache.qpid.protonj2.codec.EncoderState;
import org.apache.qpid.protonj2.codec.EncodingCodes;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.AmqpSequence;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.ApplicationProperties;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.messaging.Header;
import org.apache.qpid.protonj2.types.messaging.MessageAnnotations;
import org.apache.qpid.protonj2.types.messaging.Properties;
import org.jspecify.annotations.Nullable;

/** Makes an AMQP message of Waybill's, by the JMS mapping. Every message has such a form. */
final class MessageWriter {
    private static final Encoder ENCODER = CodecFactory.getDefaultEncoder();
    private static final byte[] SERIALIZED_NULL = HexFormat.of().parseHex("ACED000570");
    private static final long LONGEST_TIME_TO_LIVE = 0xFFFF_FFFEL;
    private static final Pattern SYMBOL = Pattern.compile("[ -~]{1,255}");

    private MessageWriter() {}

    static boolean isSerializedNull(byte[] bytes) {
        return Arrays.equals(bytes, SERIALIZED_NULL);
    }

    static ProtonBuffer write(Entry entry, StoredMessage stored, long now) {
        Message message = stored.message().withoutSendOptions();
        // A client would drop a dead letter, or one that was replayed, by the expiry that no longer holds.
        long expiresAt = stored.isLive() ? entry.envelope().expiresAt() : 0;
        var header = new Header()
                .setDurable(message.persistent())
                .setPriority((byte) message.priority())
                .setDeliveryCount(entry.deliveries());
        if (expiresAt != 0 && expiresAt - now <= LONGEST_TIME_TO_LIVE) {
            header.setTimeToLive(Math.max(1, expiresAt - now));
        }
        Map<String, @Nullable Object> properties = new LinkedHashMap<>(message.properties());
        properties.putAll(stored.engineProperties(entry));
        Properties fields = fields(message, expiresAt).setUserId(stored.sender().getBytes(UTF_8));
        properties.remove(Message.SENDER);
        moveToFields(properties, fields, message.body().type());
        properties.replaceAll((name, value) -> Values.toAmqp(value));

        ProtonBuffer out = ProtonBufferAllocator.defaultAllocator()
                .allocateHeapBuffer(message.body().sizeBytes() + 1024);
        EncoderState state = ENCODER.newEncoderState();
        for (Object section : List.of(header, annotations(message), fields, new ApplicationProperties(properties))) {
            ENCODER.writeObject(out, state, section);
        }
        writeBody(out, state, message.body());
        return out;
    }

    private static MessageAnnotations annotations(Message message) {
        Map<Symbol, Object> all = new LinkedHashMap<>();
        all.put(Words.MESSAGE_TYPE, (byte)
                Words.BODY_TYPES.indexOf(message.body().type()));
        all.put(Words.DESTINATION_TYPE, Addresses.annotationOf(message.destination()));
        if (message.replyTo() != null) {
            all.put(Words.REPLY_TO_TYPE, Addresses.annotationOf(message.replyTo()));
        }
        if (message.deliverAt() > message.sentAt()) {
            all.put(Words.DELIVERY_TIME, message.deliverAt());
        }
        return new MessageAnnotations(all);
    }

    private static Properties fields(Message message, long expiresAt) {
        var fields = new Properties()
                .setMessageId(Ids.toAmqp(message.id()))
                .setTo(message.destination().name())
                .setSubject(message.type())
                .setCreationTime(message.sentAt());
        if (message.correlationId() != null) {
            fields.setCorrelationId(Ids.toAmqp(message.correlationId()));
        }
        if (message.replyTo() != null) {
            fields.setReplyTo(message.replyTo().name());
        }
        return expiresAt == 0 ? fields : fields.setAbsoluteExpiryTime(expiresAt);
    }

    /** The content's type and encoding also stay among the properties, which is where a JMS client looks. */
    private static void moveToFields(Map<String, @Nullable Object> properties, Properties fields, Body.Type type) {
        Object group = properties.remove(Message.GROUP_ID);
        if (group != null) {
            fields.setGroupId(group.toString());
        }
        if (properties.get(Words.GROUP_SEQUENCE) instanceof Integer sequence) {
            properties.remove(Words.GROUP_SEQUENCE);
            fields.setGroupSequence(Integer.toUnsignedLong(sequence));
        }
        if (properties.get(Words.REPLY_TO_GROUP) instanceof String replyGroup) {
            properties.remove(Words.REPLY_TO_GROUP);
            fields.setReplyToGroupId(replyGroup);
        }
        fields.setContentEncoding(symbol(properties.get(Words.CONTENT_ENCODING)));
        String given = symbol(properties.get(Words.CONTENT_TYPE));
        fields.setContentType(
                switch (type) {
                    case OBJECT -> Words.SERIALIZED;
                    case BYTES -> requireNonNullElse(given, Words.OCTETS);
                    default -> given;
                });
    }

    private static @Nullable String symbol(@Nullable Object value) {
        return value instanceof String text && SYMBOL.matcher(text).matches() ? text : null;
    }

    private static void writeBody(ProtonBuffer out, EncoderState state, Body body) {
        byte[] bytes = body.bytes();
        switch (body.type()) {
            case NONE, TEXT ->
                ENCODER.writeObject(out, state, new AmqpValue<>(bytes == null ? null : new String(bytes, UTF_8)));
            case BYTES -> ENCODER.writeObject(out, state, new Data(body.bytesOrNone()));
            case OBJECT -> ENCODER.writeObject(out, state, new Data(requireNonNullElse(bytes, SERIALIZED_NULL)));
            case MAP -> {
                Map<String, @Nullable Object> values = new LinkedHashMap<>();
                if (bytes != null) {
                    new Decoder(bytes).getValues().forEach((name, value) -> values.put(name, Values.toAmqp(value)));
                }
                ENCODER.writeObject(out, state, new AmqpValue<>(values));
            }
            case STREAM -> writeSequence(out, state, new Decoder(body.bytesOrNone()));
        }
    }

    /** The library cannot write a list that holds a null. */
    private static void writeSequence(ProtonBuffer out, EncoderState state, Decoder values) {
        out.writeByte(EncodingCodes.DESCRIBED_TYPE_INDICATOR);
        ENCODER.writeUnsignedLong(out, state, AmqpSequence.DESCRIPTOR_CODE);
        int sizeAt = out.writeByte(EncodingCodes.LIST32).getWriteOffset();
        out.writeInt(0).writeInt(0);
        int count = 0;
        for (; values.hasMore(); count++) {
            ENCODER.writeObject(out, state, Values.toAmqp(values.getValue()));
        }
        out.setInt(sizeAt, out.getWriteOffset() - sizeAt - Integer.BYTES).setInt(sizeAt + Integer.BYTES, count);
    }
}
