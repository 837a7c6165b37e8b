package dev.waybill.jms.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.Options;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.trigger.Outlet.Firing;
import java.time.Instant;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The document that a webhook gets. It is written here because an embedded program may have no JSON provider. */
final class MessageJson {
    private static final int FORMAT = 1;

    private MessageJson() {}

    static String of(Firing firing) {
        Message message = firing.message();
        Map<String, @Nullable Object> properties = new TreeMap<>(message.properties());
        properties.putAll(firing.engineProperties());
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("format", FORMAT);
        fields.put("trigger", firing.trigger());
        fields.put("queue", firing.queue());
        fields.put("attempt", firing.attempt());
        fields.put("id", message.id());
        fields.put("sender", properties.remove(Message.SENDER));
        fields.put("label", properties.remove(Options.LABEL));
        fields.put("sentAt", Instant.ofEpochMilli(message.sentAt()));
        fields.put("priority", message.priority());
        fields.put("correlationId", message.correlationId());
        fields.put(
                "replyTo", message.replyTo() == null ? null : message.replyTo().name());
        fields.put("type", message.type());
        fields.put("properties", properties);
        fields.put("bodyType", message.body().type().name().toLowerCase(Locale.ROOT));
        fields.put("body", value(message.body()));
        return write(fields);
    }

    private static @Nullable Object value(Body body) {
        byte[] bytes = body.bytes();
        if (bytes == null) {
            return null;
        }
        return switch (body.type()) {
            case TEXT -> new String(bytes, UTF_8);
            case MAP -> new Decoder(bytes).getValues();
            case STREAM -> new Decoder(bytes).getValuesToTheEnd();
            case NONE, BYTES, OBJECT -> bytes;
        };
    }

    private static String write(@Nullable Object value) {
        if (value instanceof Map<?, ?> map) {
            return map.entrySet().stream()
                    .map(entry -> write(entry.getKey()) + ":" + write(entry.getValue()))
                    .collect(Collectors.joining(",", "{", "}"));
        } else if (value instanceof List<?> list) {
            return list.stream().map(MessageJson::write).collect(Collectors.joining(",", "[", "]"));
        } else if (value instanceof byte[] bytes) {
            return '"' + Base64.getEncoder().encodeToString(bytes) + '"';
        } else if (value == null
                || value instanceof Boolean
                || (value instanceof Number number && Double.isFinite(number.doubleValue()))) {
            return String.valueOf(value);
        }
        return quote(value.toString());
    }

    /** Surrogates are escaped, since a {@code char} value may be half a pair. */
    private static String quote(String text) {
        var out = new StringBuilder(text.length() + 2).append('"');
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (c == '"' || c == '\\') {
                out.append('\\').append(c);
            } else if (c < ' ' || Character.isSurrogate(c)) {
                out.append("\\u").append(HexFormat.of().toHexDigits(c));
            } else {
                out.append(c);
            }
        }
        return out.append('"').toString();
    }
}
