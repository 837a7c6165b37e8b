package dev.waybill.engine.operate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.transfer.WholeMessage;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.codec.Utf8;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.Soundness;
import java.time.Instant;
import java.util.Arrays;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Converts between the engine's messages and those of an export. */
final class WholeMessages {
    private WholeMessages() {}

    static WholeMessage of(Message stored) {
        Message message = stored.withoutSendOptions();
        Address replyTo = message.replyTo();
        return new WholeMessage(
                message.id(),
                Instant.ofEpochMilli(message.sentAt()),
                Instant.ofEpochMilli(message.deliverAt()),
                message.expiresAt() == 0 ? null : Instant.ofEpochMilli(message.expiresAt()),
                message.priority(),
                message.persistent(),
                message.correlationId(),
                replyTo == null ? null : new WholeMessage.ReplyTo(replyTo.name(), replyTo.kind() == Address.Kind.TOPIC),
                message.type(),
                message.properties(),
                WholeMessage.BodyType.valueOf(message.body().type().name()),
                decode(message.body()));
    }

    /** It is persistent: a restart could lose an express message, and keep the key that says it was imported. */
    static Message toSend(WholeMessage whole, Address destination) {
        WholeMessage.ReplyTo replyTo = whole.replyTo();
        var message = new Message(
                whole.id(),
                destination,
                millis(whole.sentAt()),
                millis(whole.deliverAt()),
                whole.expiresAt() == null ? 0 : Math.max(1, millis(whole.expiresAt())),
                whole.priority(),
                true,
                whole.correlationId(),
                replyTo == null
                        ? null
                        : new Address(replyTo.topic() ? Address.Kind.TOPIC : Address.Kind.QUEUE, replyTo.name()),
                whole.type(),
                new HashMap<>(whole.properties()),
                encode(Body.Type.valueOf(whole.bodyType().name()), whole.body()));
        requireSound(message);
        return message;
    }

    private static void requireSound(Message message) {
        Soundness.requireHeaders(message);
        Map<String, @Nullable Object> shown = message.withoutSendOptions().properties();
        for (String name : message.properties().keySet()) {
            if (!shown.containsKey(name)) {
                throw invalid("The property " + name + " is an option of a send, which an import does not take");
            }
        }
    }

    private static @Nullable Object decode(Body body) {
        byte[] bytes = body.bytes();
        if (bytes == null || bytes.length > WholeMessage.LARGEST_DECODED_BYTES) {
            return bytes;
        }
        return switch (body.type()) {
            case TEXT -> {
                // A sender who signs for themselves can store text that is not UTF-8.
                String text = new String(bytes, UTF_8);
                yield Arrays.equals(text.getBytes(UTF_8), bytes) ? text : bytes;
            }
            case MAP -> new Decoder(bytes).getValues();
            case STREAM -> new Decoder(bytes).getValuesToTheEnd();
            case NONE, BYTES, OBJECT -> bytes;
        };
    }

    private static Body encode(Body.Type type, @Nullable Object body) {
        if (body == null) {
            return new Body(type, null);
        } else if (type != Body.Type.NONE && body instanceof byte[] stored) {
            Soundness.requireReadable(type, stored);
            return new Body(type, stored);
        } else if (type == Body.Type.TEXT && body instanceof String text) {
            return new Body(type, Utf8.encode(text));
        } else if (type == Body.Type.MAP && body instanceof Map<?, ?> entries) {
            Map<String, @Nullable Object> named = new LinkedHashMap<>();
            entries.forEach((name, value) -> named.put(String.valueOf(name), value));
            return new Body(type, new Encoder().putValues(named).toBytes());
        } else if (type == Body.Type.STREAM && body instanceof List<?> fields) {
            var out = new Encoder();
            fields.forEach(out::putValue);
            return new Body(type, out.toBytes());
        }
        throw invalid("The body does not fit its type, " + type);
    }

    private static long millis(Instant time) {
        if (time.isBefore(Instant.EPOCH) || time.isAfter(Instant.ofEpochMilli(Long.MAX_VALUE))) {
            throw invalid("The time " + time + " is before 1970, or too far ahead");
        }
        return time.toEpochMilli();
    }

    private static WaybillException invalid(String problem) {
        return new WaybillException(ErrorCode.INVALID_MESSAGE, problem);
    }
}
