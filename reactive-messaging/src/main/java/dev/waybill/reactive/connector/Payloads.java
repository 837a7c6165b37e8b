package dev.waybill.reactive.connector;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.smallrye.reactive.messaging.MessageConverter;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.inject.Instance;
import jakarta.inject.Inject;
import jakarta.jms.BytesMessage;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.MessageFormatException;
import jakarta.json.bind.Jsonb;
import jakarta.json.bind.JsonbBuilder;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.Comparator;
import java.util.Optional;
import org.eclipse.microprofile.reactive.messaging.Message;
import org.eclipse.microprofile.reactive.messaging.Metadata;

/** Converts between payloads and JMS bodies: text, bytes, and JSON for any other type. */
@Dependent
public class Payloads {
    private final Jsonb json = JsonbBuilder.create();

    @Inject
    private Instance<MessageConverter> converters;

    /** Never returns null, which a handler does not expect. */
    Object read(jakarta.jms.Message message, Metadata metadata, Type wanted)
            throws JMSException, CharacterCodingException {
        if (wanted == jakarta.jms.Message.class) {
            return message;
        }
        Object body = body(message);
        if (wanted instanceof Class<?> type && type.isInstance(body)) {
            return body;
        }
        Message<?> raw = Message.of(body, metadata);
        Optional<MessageConverter> own = converters.stream()
                .filter(converter -> converter.canConvert(raw, wanted))
                .min(Comparator.comparingInt(MessageConverter::getPriority));
        Object payload = own.isPresent() ? own.get().convert(raw, wanted).getPayload() : convert(text(body), wanted);
        if (payload == null) {
            throw new MessageFormatException("The message's body stands for null");
        }
        return payload;
    }

    jakarta.jms.Message write(JMSContext jms, Object payload) throws JMSException {
        if (payload instanceof jakarta.jms.Message whole) {
            return whole;
        }
        if (payload instanceof byte[] bytes) {
            BytesMessage message = jms.createBytesMessage();
            message.writeBytes(bytes);
            return message;
        }
        return jms.createTextMessage(payload instanceof String text ? text : json.toJson(payload));
    }

    @PreDestroy
    void close() {
        try {
            json.close();
        } catch (Exception e) {
            throw new IllegalStateException(e);
        }
    }

    private Object convert(String text, Type wanted) {
        if (wanted == String.class) {
            return text;
        }
        // Some editors and libraries put a byte order mark before JSON.
        return wanted == byte[].class ? text.getBytes(UTF_8) : json.fromJson(text.replaceFirst("^\uFEFF", ""), wanted);
    }

    private static String text(Object body) throws MessageFormatException, CharacterCodingException {
        if (body instanceof byte[] bytes) {
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        }
        if (body instanceof String text) {
            return text;
        }
        throw new MessageFormatException("The body is a " + body.getClass().getName() + ", not text or bytes");
    }

    private static Object body(jakarta.jms.Message message) throws JMSException {
        Object body = message.getBody(Object.class);
        if (body == null && !(message instanceof BytesMessage)) {
            throw new MessageFormatException("The message has no body");
        }
        return body == null ? new byte[0] : body;
    }
}
