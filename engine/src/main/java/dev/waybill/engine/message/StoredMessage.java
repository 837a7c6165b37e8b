package dev.waybill.engine.message;

import dev.waybill.api.DeadLetters;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.codec.Utf8;
import dev.waybill.engine.store.Envelope;
import dev.waybill.engine.store.OpaqueKey;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A store's payload: the engine's notes, which no sender can set, and then the sender's message.
 *
 * <p>The message's part is canonical. Its fields are tagged and in a fixed order, so the same message always gives the
 * same bytes, whatever the notes say.
 */
public record StoredMessage(String sender, @Nullable DeadLetter deadLetter, Message message) {
    private static final int NOTES_FORMAT = 1;
    private static final int MESSAGE_FORMAT = 1;

    public static StoredMessage decode(byte[] payload) {
        var in = new Decoder(payload).expectVersion(NOTES_FORMAT, "message");
        return new StoredMessage(in.getString(), in.getBoolean() ? getDeadLetter(in) : null, getMessage(in));
    }

    public byte[] encode() {
        var out = new Encoder(320).putByte(NOTES_FORMAT).putString(sender).putBoolean(deadLetter != null);
        if (deadLetter != null) {
            putDeadLetter(out, deadLetter);
        }
        putMessage(out, message);
        return out.toBytes();
    }

    /** What a store may know of it. A dead letter neither waits nor expires, and is never lost at a restart. */
    public Envelope envelope() {
        boolean live = deadLetter == null;
        return new Envelope(
                message.priority(),
                live && message.deliverAt() > message.sentAt() ? message.deliverAt() : 0,
                live ? message.expiresAt() : 0,
                live && !message.persistent(),
                opaque(message.groupId()),
                opaque(message.correlationId()));
    }

    /** Without its properties and body, or a failure's text, which may quote them. */
    public StoredMessage headers() {
        DeadLetter letter = deadLetter == null
                ? null
                : new DeadLetter(
                        deadLetter.reason(),
                        "",
                        deadLetter.origin(),
                        deadLetter.subscription(),
                        deadLetter.at(),
                        deadLetter.attempts());
        return new StoredMessage(sender, letter, message.withContent(Map.of(), Body.NONE));
    }

    /** The notes, as the properties that a consumer sees. */
    public Map<String, Object> engineProperties() {
        if (deadLetter == null) {
            return Map.of(Message.SENDER, sender);
        }
        Map<String, Object> properties = new HashMap<>();
        properties.put(Message.SENDER, sender);
        properties.put(DeadLetters.REASON, deadLetter.reason().name());
        properties.put(DeadLetters.DETAIL, deadLetter.detail());
        properties.put(DeadLetters.ORIGIN, deadLetter.origin());
        properties.put(DeadLetters.TIME, deadLetter.at());
        properties.put(DeadLetters.ATTEMPTS, deadLetter.attempts());
        if (deadLetter.subscription() != null) {
            properties.put(DeadLetters.SUBSCRIPTION, deadLetter.subscription());
        }
        return properties;
    }

    /** The key by which a store knows a group or correlation id. */
    public static @Nullable OpaqueKey opaque(@Nullable String text) {
        if (text == null) {
            return null;
        }
        try {
            ByteBuffer hash =
                    ByteBuffer.wrap(MessageDigest.getInstance("SHA-256").digest(Utf8.encode(text)));
            return new OpaqueKey(hash.getLong(), hash.getLong());
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has SHA-256", e);
        }
    }

    private static void putDeadLetter(Encoder out, DeadLetter letter) {
        out.putString(letter.reason().name())
                .putString(letter.detail())
                .putString(letter.origin())
                .putValue(letter.subscription())
                .putLong(letter.at())
                .putInt(letter.attempts());
    }

    private static DeadLetter getDeadLetter(Decoder in) {
        return new DeadLetter(
                in.getEnum(DeadLetters.Reason.class),
                in.getString(),
                in.getString(),
                in.getOptional(String.class),
                in.getLong(),
                in.getInt());
    }

    private static void putMessage(Encoder out, Message message) {
        out.putByte(MESSAGE_FORMAT);
        message.destination().encode(out);
        out.putValue(message.id())
                .putValue(message.sentAt())
                .putValue(message.deliverAt())
                .putValue(message.expiresAt())
                .putValue(message.priority())
                .putValue(message.persistent())
                .putValue(message.correlationId())
                .putBoolean(message.replyTo() != null);
        if (message.replyTo() != null) {
            message.replyTo().encode(out);
        }
        out.putValue(message.type())
                .putValues(message.properties())
                .putString(message.body().type().name())
                .putValue(message.body().bytes());
    }

    private static Message getMessage(Decoder in) {
        Address destination = Address.decode(in.expectVersion(MESSAGE_FORMAT, "message"));
        return new Message(
                in.getRequired(String.class),
                destination,
                in.getRequired(Long.class),
                in.getRequired(Long.class),
                in.getRequired(Long.class),
                in.getRequired(Integer.class),
                in.getRequired(Boolean.class),
                in.getOptional(String.class),
                in.getBoolean() ? Address.decode(in) : null,
                in.getOptional(String.class),
                in.getValues(),
                new Body(in.getEnum(Body.Type.class), in.getOptional(byte[].class)));
    }
}
