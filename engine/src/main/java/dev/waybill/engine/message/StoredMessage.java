package dev.waybill.engine.message;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.admin.Keys;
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
public record StoredMessage(
        String sender,
        @Nullable DeadLetter deadLetter,
        Message message,
        @Nullable Signature signature) {
    /** A payload of one of the other formats, encrypted. */
    public static final int SEALED_FORMAT = 3;

    private static final int UNSIGNED_FORMAT = 1;

    /** Its notes end with a signature. */
    private static final int SIGNED_FORMAT = 2;

    private static final int MESSAGE_FORMAT = 1;

    public StoredMessage(String sender, @Nullable DeadLetter deadLetter, Message message) {
        this(sender, deadLetter, message, null);
    }

    public static boolean isSigned(byte[] payload) {
        return payload.length > 0 && payload[0] == SIGNED_FORMAT;
    }

    /** Reads a payload that is not sealed. */
    public static StoredMessage decode(byte[] payload) {
        var in = new Decoder(payload);
        boolean signed = in.getVersion(SEALED_FORMAT, "message") == SIGNED_FORMAT;
        String sender = in.getString();
        DeadLetter letter = in.getBoolean() ? getDeadLetter(in) : null;
        Signature signature = signed ? new Signature(in.getString(), in.getLong(), in.getBytes()) : null;
        return new StoredMessage(sender, letter, getMessage(in), signature);
    }

    public byte[] encode() {
        return Encoder.join(encodeUpToBody(), message.body().bytesOrNone());
    }

    /** The payload is these bytes and then the body's. */
    public byte[] encodeUpToBody() {
        var out = new Encoder(320).putByte(signature == null ? UNSIGNED_FORMAT : SIGNED_FORMAT);
        out.putString(sender).putBoolean(deadLetter != null);
        if (deadLetter != null) {
            putDeadLetter(out, deadLetter);
        }
        if (signature != null) {
            out.putString(signature.certificate())
                    .putLong(signature.acceptedAt())
                    .putBytes(signature.cms());
        }
        putMessageUpToBody(out, message);
        return out.toBytes();
    }

    public StoredMessage with(Message other) {
        return new StoredMessage(sender, deadLetter, other, signature);
    }

    public StoredMessage with(DeadLetter letter) {
        return new StoredMessage(sender, letter, message, signature);
    }

    /** What a store may know of it. A dead letter neither waits nor expires, and is never lost at a restart. */
    public Envelope envelope(@Nullable OpaqueKey group, @Nullable OpaqueKey correlation) {
        boolean live = deadLetter == null;
        return new Envelope(
                message.priority(),
                live && message.deliverAt() > message.sentAt() ? message.deliverAt() : 0,
                live ? message.expiresAt() : 0,
                live && !message.persistent(),
                group,
                correlation);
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
        return new StoredMessage(sender, letter, message.withContent(Map.of(), Body.NONE), signature);
    }

    /** The notes, as the properties that a consumer sees. */
    public Map<String, Object> engineProperties() {
        if (deadLetter == null && signature == null) {
            return Map.of(Message.SENDER, sender);
        }
        Map<String, Object> properties = new HashMap<>();
        properties.put(Message.SENDER, sender);
        if (signature != null) {
            properties.put(Keys.SIGNER, sender);
            properties.put(Keys.SIGNER_CERTIFICATE, signature.certificate());
        }
        if (deadLetter == null) {
            return properties;
        }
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

    /** The plain hash of a group or correlation id. */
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

    public static void putMessageUpToBody(Encoder out, Message message) {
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
                .putValueUpToBytes(message.body().bytes());
    }

    public static Message getMessage(Decoder in) {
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
