package dev.waybill.api.format;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import jakarta.jms.TextMessage;
import java.lang.invoke.MethodType;
import java.util.LinkedHashSet;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Turns values into message bodies and back. It handles only the types that it lists, and never loads a class that a
 * message names. It is safe for threads, and worth keeping in a constant.
 *
 * <p>A body or value that does not fit throws a {@link WaybillException} whose code is
 * {@link ErrorCode#INVALID_MESSAGE} or {@link ErrorCode#TOO_LARGE}.
 */
public final class BodyFormatter<T> {
    /** MSMQ's limit for a message. Parsing takes many times a body's size in memory. */
    public static final int DEFAULT_MAX_BYTES = 4 * 1024 * 1024;

    private final Set<Class<? extends T>> types;
    private final Codec<T> codec;
    private final int maxBytes;

    private BodyFormatter(Set<Class<? extends T>> types, Codec<T> codec, int maxBytes) {
        this.types = types;
        this.codec = codec;
        this.maxBytes = maxBytes;
    }

    /**
     * JSON by JSON-B, in text messages. {@code JMSType} says which of the types a body is.
     *
     * @param types a sealed interface stands for the types that it permits
     */
    @SafeVarargs
    public static <T> BodyFormatter<T> json(Class<? extends T>... types) {
        Set<Class<? extends T>> listed = new LinkedHashSet<>();
        for (Class<? extends T> type : types) {
            add(type, listed);
        }
        try {
            return new BodyFormatter<>(listed, new JsonCodec<>(nonEmpty(listed)), DEFAULT_MAX_BYTES);
        } catch (NoClassDefFoundError e) {
            throw new WaybillException(ErrorCode.NOT_SUPPORTED, JsonCodec.NO_PROVIDER, e);
        }
    }

    /**
     * XML as .NET's {@code XmlMessageFormatter} writes it, in bytes messages.
     *
     * @param types strings, primitives, enums and flat records; a sealed interface stands for the types that it permits
     * @throws IllegalArgumentException if a type has no such XML
     */
    @SafeVarargs
    public static <T> BodyFormatter<T> xml(Class<? extends T>... types) {
        Set<Class<? extends T>> listed = new LinkedHashSet<>();
        for (Class<? extends T> type : types) {
            add(type, listed);
        }
        return new BodyFormatter<>(listed, new XmlCodec<>(nonEmpty(listed)), DEFAULT_MAX_BYTES);
    }

    /** A formatter that writes and reads bodies of up to this size. */
    public BodyFormatter<T> withMaxBytes(int maxBytes) {
        if (maxBytes < 1) {
            throw new IllegalArgumentException("maxBytes must be at least 1, not " + maxBytes);
        }
        return new BodyFormatter<>(types, codec, maxBytes);
    }

    /** A new message with the value as its body, and with {@code JMSType} and the property {@code contentType} set. */
    public Message write(JMSContext context, T value) {
        return write(codec.isText() ? context.createTextMessage() : context.createBytesMessage(), value);
    }

    /** As {@link #write(JMSContext, Object)}. */
    public Message write(Session session, T value) throws JMSException {
        return write(codec.isText() ? session.createTextMessage() : session.createBytesMessage(), value);
    }

    /** Reads a text or bytes message. A bytes message is left at its start. */
    public T read(Message message) {
        Objects.requireNonNull(message, "There is no message to read; a receive that times out returns null");
        try {
            if (message instanceof TextMessage text) {
                String body = Objects.requireNonNullElse(text.getText(), "");
                checkSize(BodyText.utf8Length(body));
                return parse(body, message.getJMSType());
            }
            if (message instanceof BytesMessage bytes) {
                bytes.reset();
                checkSize(bytes.getBodyLength());
                byte[] body = Objects.requireNonNullElse(bytes.getBody(byte[].class), new byte[0]);
                return parse(BodyText.decode(body), message.getJMSType());
            }
            throw Refusals.invalid("The message is neither a text message nor a bytes message");
        } catch (JMSException e) {
            throw unchecked(e);
        }
    }

    /** The body alone, in UTF-8. */
    public byte[] toBytes(T value) {
        return checkedBytes(codec.write(typeOf(value), value));
    }

    /** Reads a body that came without a message. A JSON formatter must then list just one type. */
    public T fromBytes(byte[] body) {
        checkSize(body.length);
        return parse(BodyText.decode(body), null);
    }

    private Message write(Message message, T value) {
        Class<? extends T> type = typeOf(value);
        String text = codec.write(type, value);
        byte[] bytes = checkedBytes(text);
        try {
            if (message instanceof TextMessage textMessage) {
                textMessage.setText(text);
            } else {
                ((BytesMessage) message).writeBytes(bytes);
            }
            message.setJMSType(codec.nameOf(type));
            message.setStringProperty("contentType", codec.contentType());
            return message;
        } catch (JMSException e) {
            throw unchecked(e);
        }
    }

    private T parse(String body, @Nullable String typeName) {
        String text = BodyText.trim(body);
        if (text.isEmpty()) {
            throw Refusals.invalid("The body is empty");
        }
        return codec.read(text, typeName);
    }

    private Class<? extends T> typeOf(T value) {
        Objects.requireNonNull(value, "A body cannot be null");
        Class<?> type = value instanceof Enum<?> constant ? constant.getDeclaringClass() : value.getClass();
        return types.stream()
                .filter(listed -> listed == type)
                .findFirst()
                .orElseThrow(
                        () -> Refusals.unlisted(type.getName(), types.stream().map(Class::getName)));
    }

    private byte[] checkedBytes(String text) {
        checkSize(BodyText.utf8Length(text));
        return BodyText.encode(text);
    }

    private void checkSize(long bytes) {
        if (bytes > maxBytes) {
            throw new WaybillException(
                    ErrorCode.TOO_LARGE,
                    "The body has " + bytes + " bytes, and the formatter's limit is " + maxBytes
                            + ". withMaxBytes sets another");
        }
    }

    @SuppressWarnings("unchecked") // Subclasses of a T are Ts, and int.class is a Class<Integer>.
    private static <T> void add(Class<? extends T> type, Set<Class<? extends T>> listed) {
        if (type.isInterface() && type.isSealed()) {
            for (Class<?> permitted : type.getPermittedSubclasses()) {
                add((Class<? extends T>) permitted, listed);
            }
        } else {
            listed.add((Class<? extends T>) MethodType.methodType(type).wrap().returnType());
        }
    }

    private static <C> Set<C> nonEmpty(Set<C> types) {
        if (types.isEmpty()) {
            throw new IllegalArgumentException("List the types that the formatter accepts");
        }
        return types;
    }

    private static JMSRuntimeException unchecked(JMSException e) {
        return new JMSRuntimeException(e.getMessage(), e.getErrorCode(), e);
    }
}
