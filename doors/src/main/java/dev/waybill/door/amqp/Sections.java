package dev.waybill.door.amqp;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.codec.Utf8;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.Limits;
import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.codec.CodecFactory;
import org.apache.qpid.protonj2.codec.Decoder;
import org.apache.qpid.protonj2.codec.DecoderState;
import org.apache.qpid.protonj2.codec.TypeDecoder;
import org.apache.qpid.protonj2.codec.decoders.PrimitiveTypeDecoder;
import org.apache.qpid.protonj2.codec.decoders.primitives.BinaryTypeDecoder;
import org.apache.qpid.protonj2.codec.decoders.primitives.ListTypeDecoder;
import org.apache.qpid.protonj2.codec.decoders.primitives.MapTypeDecoder;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.AmqpSequence;
import org.apache.qpid.protonj2.types.messaging.AmqpValue;
import org.apache.qpid.protonj2.types.messaging.ApplicationProperties;
import org.apache.qpid.protonj2.types.messaging.Data;
import org.apache.qpid.protonj2.types.messaging.Header;
import org.apache.qpid.protonj2.types.messaging.MessageAnnotations;
import org.apache.qpid.protonj2.types.messaging.Properties;
import org.apache.qpid.protonj2.types.messaging.Section;
import org.jspecify.annotations.Nullable;

/** Takes an encoded AMQP message apart. A map or a list is converted as it is read, so that it cannot unfold in the heap. */
final class Sections {
    private static final Decoder DECODER = CodecFactory.getDefaultDecoder();

    Header header = new Header();
    Properties properties = new Properties();
    Map<Symbol, Object> annotations = Map.of();
    Map<String, @Nullable Object> applicationProperties = Map.of();

    /** {@code BYTES} for data sections and for a binary value. Null if there is no section, or its value is null. */
    @Nullable
    Body body;

    boolean isData;

    private final ProtonBuffer in;
    private final Outline headers;
    private final DecoderState state = DECODER.newDecoderState();
    private final List<byte[]> parts = new ArrayList<>();
    private @Nullable Class<?> bodySection;

    private Sections(ProtonBuffer in) {
        this.in = in;
        headers = new Outline(in, "Bytes in a message's headers and properties", 2L * Limits.HEADER_BYTES);
    }

    static Sections read(ProtonBuffer message) {
        var sections = new Sections(message);
        return decoding(() -> {
            while (message.isReadable()) {
                sections.readSection();
            }
            sections.joinParts();
            return sections;
        });
    }

    /** The value that a message to a coordinator has as its body. */
    static Object readCommand(ProtonBuffer message) {
        String what = "Bytes in a message to the coordinator";
        Limits.require(what, message.getReadableBytes(), Limits.HEADER_BYTES);
        var sections = new Outline(message, what, Limits.HEADER_BYTES);
        return decoding(() -> {
            DecoderState state = DECODER.newDecoderState();
            while (message.isReadable()) {
                if (DECODER.readObject(sections.take(), state) instanceof AmqpValue<?> value
                        && value.getValue() != null) {
                    return value.getValue();
                }
            }
            throw Values.invalid("A message to the coordinator has no value");
        });
    }

    private static <T> T decoding(Supplier<T> work) {
        try {
            return work.get();
        } catch (WaybillException e) {
            throw e;
        } catch (RuntimeException e) {
            // The library's text may quote the message.
            throw new WaybillException(
                    ErrorCode.INVALID_MESSAGE,
                    "The message is not well-formed AMQP (" + e.getClass().getSimpleName() + ")",
                    e);
        }
    }

    private void readSection() {
        int start = in.getReadOffset();
        Class<?> type = readType().getTypeClass();
        if (type == Data.class || type == AmqpSequence.class || type == AmqpValue.class) {
            if (bodySection != null && (bodySection != type || type == AmqpValue.class)) {
                throw Values.invalid("A body is one value, or sections of one kind");
            }
            bodySection = type;
            readBody(type);
        } else {
            in.setReadOffset(start);
            ProtonBuffer section = headers.take();
            if (type == ApplicationProperties.class) {
                applicationProperties = new Sections(section).readProperties();
            } else {
                keep(DECODER.readObject(section, state));
            }
        }
    }

    private Map<String, @Nullable Object> readProperties() {
        readType();
        TypeDecoder<?> value = readType();
        if (value instanceof MapTypeDecoder map) {
            return readMap(map);
        } else if (!value.isNull()) {
            throw Values.invalid("A message's application properties are a map");
        }
        return Map.of();
    }

    private TypeDecoder<?> readType() {
        Outline.requirePlainDescriptor(in);
        return DECODER.readNextTypeDecoder(in, state);
    }

    private void keep(@Nullable Object section) {
        if (section instanceof Header found) {
            header = found;
        } else if (section instanceof Properties found) {
            properties = found;
        } else if (section instanceof MessageAnnotations found) {
            annotations = requireNonNullElse(found.getValue(), Map.of());

        } else if (!(section instanceof Section<?>)) {
            throw Values.invalid("The message has a part that is none of AMQP's sections");
        }
    }

    private void readBody(Class<?> section) {
        TypeDecoder<?> value = readType();
        if (value instanceof ListTypeDecoder list && section != Data.class) {
            addPart(readList(list));
            body = new Body(Body.Type.STREAM, null);
        } else if (value instanceof BinaryTypeDecoder binary && section != AmqpSequence.class) {
            addPart(binary.readValueAsArray(in, state));
            isData = section == Data.class;
            body = new Body(Body.Type.BYTES, null);
        } else if (value instanceof MapTypeDecoder map && section == AmqpValue.class) {
            body = new Body(Body.Type.MAP, new Encoder().putValues(readMap(map)).toBytes());
        } else if (value.getTypeClass() == String.class && section == AmqpValue.class) {
            body = new Body(Body.Type.TEXT, Utf8.encode((String) value.readValue(in, state)));
        } else if (!value.isNull()) {
            throw Values.invalid("A body is a string, binary, a map or a list, and this one is a "
                    + value.getTypeClass().getSimpleName() + ". Send it as text, such as JSON");
        }
    }

    private void addPart(byte[] part) {
        Limits.require("Sections in a message's body", parts.size() + 1L, Limits.TRANSACTION_MESSAGES);
        parts.add(part);
    }

    private void joinParts() {
        if (body != null && parts.size() == 1) {
            body = new Body(body.type(), parts.get(0));
        } else if (body != null && !parts.isEmpty()) {
            var all = ByteBuffer.allocate(
                    parts.stream().mapToInt(part -> part.length).sum());
            parts.forEach(all::put);
            body = new Body(body.type(), all.array());
        }
    }

    private byte[] readList(ListTypeDecoder list) {
        list.readSize(in, state);
        var out = new Encoder();
        for (int left = list.readCount(in, state); left != 0; left--) {
            out.putValue(readSimple());
            Limits.require("Bytes in a message's body", out.sizeBytes(), Limits.BODY_BYTES);
        }
        return out.toBytes();
    }

    private Map<String, @Nullable Object> readMap(MapTypeDecoder map) {
        map.readSize(in, state);
        long entries = Integer.toUnsignedLong(map.readCount(in, state)) / 2;
        Limits.require("Entries in a map", entries, Values.MOST_MAP_ENTRIES);
        Map<String, @Nullable Object> values = new HashMap<>();
        for (int read = 1; read <= entries; read++) {
            if (!(readSimple() instanceof String name) || name.isEmpty()) {
                throw Values.invalid("A map's keys are strings that are not empty");
            }
            values.put(name, readSimple());
            if (values.size() < read) {
                throw Values.invalid("A map has the same key twice");
            }
        }
        return values;
    }

    private @Nullable Object readSimple() {
        TypeDecoder<?> type = readType();
        if (type.isArrayType()
                || type instanceof ListTypeDecoder
                || type instanceof MapTypeDecoder
                || !(type instanceof PrimitiveTypeDecoder<?>)) {
            throw Values.invalid(
                    "As in JMS, a map, a list or a property cannot hold a map or a list. Send nested data as text, such as JSON");
        } else if (type.getTypeClass() == Character.class) {
            // The library would cut it to Java's 16 bits.
            String text = Character.toString(in.readInt());
            return text.length() == 1 ? (Object) text.charAt(0) : text;
        }
        return Values.toJms(type.readValue(in, state));
    }
}
