package dev.waybill.engine.message;

import dev.waybill.api.WaybillMessage;
import dev.waybill.api.admin.Keys;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.codec.Utf8;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Envelope;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.security.Sha256;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import java.util.stream.LongStream;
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
        @Nullable Signature signature,
        Marks marks) {
    /** A payload of one of the other formats, encrypted. */
    public static final int SEALED_FORMAT = 3;

    private static final int PLAIN_FORMAT = 1;

    /** It first says whether it is signed, and its notes end with the signature and the marks. */
    private static final int NOTED_FORMAT = 2;

    private static final int MESSAGE_FORMAT = 1;

    /** Each takes at least a length and a tag. A body's worth of them would unfold to many times its size in the heap. */
    private static final int MOST_PROPERTIES = Limits.HEADER_BYTES / (Integer.BYTES + 1);

    public StoredMessage(String sender, Message message, @Nullable Signature signature) {
        this(sender, null, message, signature, Marks.NONE);
    }

    public static boolean isSigned(byte[] payload) {
        return payload.length > 1 && payload[0] == NOTED_FORMAT && payload[1] != 0;
    }

    /** Reads a payload that is not sealed. */
    public static StoredMessage decode(byte[] payload) {
        var in = new Decoder(payload);
        boolean noted = in.getVersion(SEALED_FORMAT, "message") == NOTED_FORMAT;
        boolean signed = noted && in.getBoolean();
        String sender = in.getString();
        DeadLetter letter = in.getBoolean() ? DeadLetter.decode(in, !noted) : null;
        Signature signature = signed ? Signature.decode(in) : null;
        Marks marks = noted ? Marks.decode(in) : Marks.NONE;
        return new StoredMessage(sender, letter, getMessage(in), signature, marks);
    }

    public byte[] encode() {
        return Encoder.join(encodeUpToBody(), message.body().bytesOrNone());
    }

    /** The payload is these bytes and then the body's. */
    public byte[] encodeUpToBody() {
        var out = new Encoder(320);
        if (hasNotes()) {
            putNotes(out.putByte(NOTED_FORMAT));
        } else {
            out.putByte(PLAIN_FORMAT).putString(sender).putBoolean(false);
        }
        putMessageUpToBody(out, message);
        return out.toBytes();
    }

    public StoredMessage with(Message other) {
        return new StoredMessage(sender, deadLetter, other, signature, marks);
    }

    public StoredMessage with(DeadLetter letter) {
        return new StoredMessage(sender, letter, message, signature, marks);
    }

    public StoredMessage with(Marks others) {
        return new StoredMessage(sender, deadLetter, message, signature, others);
    }

    public StoredMessage replayed() {
        return new StoredMessage(sender, null, message, signature, marks.afterReplay());
    }

    /** False for a dead letter or a journal's copy, which are kept only to be looked into. */
    public boolean isLive() {
        return deadLetter == null && marks.copy() == null;
    }

    /**
     * What a store may know of it. Only a message as its sender left it can be lost at a restart.
     *
     * @param inCommitOrder whether its queue ignores priorities
     */
    public Envelope envelope(@Nullable OpaqueKey group, @Nullable OpaqueKey correlation, boolean inCommitOrder) {
        Marks.Copy copy = marks.copy();
        if (copy != null) {
            return new Envelope(0, 0, copy.keptUntil(), false, null, correlation);
        }
        if (deadLetter != null) {
            // A receipt's dead letters would keep its queue full, and so make more of them.
            long payer = marks.receipt() == null ? deadLetter.queueId() : 0;
            return new Envelope(deadLetter.ordered() ? 0 : message.priority(), 0, 0, false, group, correlation, payer);
        }
        if (message.destination().isRemote()) {
            // It leaves in commit order. Its priority, delay and group are for its own queue to honour.
            return new Envelope(0, 0, deadline(), false, null, correlation);
        }
        return new Envelope(
                inCommitOrder ? 0 : message.priority(),
                message.deliverAt() > message.sentAt() ? message.deliverAt() : 0,
                marks.replayed() ? 0 : message.expiresAt(),
                !message.persistent() && !marks.replayed() && marks.receipt() == null,
                group,
                correlation);
    }

    /** When it is too late for it to reach its queue, or 0 for never. */
    public long deadline() {
        if (marks.replayed()) {
            return 0;
        }
        long reachMillis = SendOptions.of(message).reachMillis();
        long reachBy = reachMillis == 0 || reachMillis > Long.MAX_VALUE / 2 ? 0 : message.sentAt() + reachMillis;
        return LongStream.of(message.expiresAt(), reachBy)
                .filter(time -> time > 0)
                .min()
                .orElse(0);
    }

    /** Without its properties and body, or a failure's text, which may quote them. */
    public StoredMessage headers() {
        StoredMessage bare = with(message.withContent(Map.of(), Body.NONE));
        return deadLetter == null ? bare : bare.with(deadLetter.withTexts("", ""));
    }

    /** The notes, as the properties that a selector sees. */
    public Map<String, Object> engineProperties() {
        if (!hasNotes()) {
            return Map.of(Message.SENDER, sender);
        }
        Map<String, Object> properties = new HashMap<>();
        properties.put(Message.SENDER, sender);
        if (signature != null) {
            properties.put(Keys.SIGNER, sender);
            properties.put(Keys.SIGNER_CERTIFICATE, signature.certificate());
        }
        if (deadLetter != null) {
            deadLetter.addProperties(properties);
        }
        marks.addProperties(properties);
        return properties;
    }

    /** The notes and the entry's time, as the properties that a consumer sees. */
    public Map<String, Object> engineProperties(Entry entry) {
        long arrivedAt = arrivedAt(entry);
        if (!hasNotes()) {
            return Map.of(Message.SENDER, sender, WaybillMessage.ARRIVED_TIME, arrivedAt);
        }
        Map<String, Object> properties = engineProperties();
        properties.put(WaybillMessage.ARRIVED_TIME, arrivedAt);
        return properties;
    }

    /** Format 1 of the file store kept no such time. */
    public long arrivedAt(Entry entry) {
        return entry.arrivedAt() == 0 ? message.sentAt() : entry.arrivedAt();
    }

    /** The plain hash of a group or correlation id. */
    public static @Nullable OpaqueKey opaque(@Nullable String text) {
        return text == null ? null : opaque(Utf8.encode(text));
    }

    public static OpaqueKey opaque(byte[] bytes) {
        ByteBuffer hash = ByteBuffer.wrap(Sha256.newDigest().digest(bytes));
        return new OpaqueKey(hash.getLong(), hash.getLong());
    }

    private boolean hasNotes() {
        return deadLetter != null || signature != null || !marks.equals(Marks.NONE);
    }

    private void putNotes(Encoder out) {
        out.putBoolean(signature != null).putString(sender).putBoolean(deadLetter != null);
        if (deadLetter != null) {
            deadLetter.encode(out);
        }
        if (signature != null) {
            signature.encode(out);
        }
        marks.encode(out);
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
                in.getValues(MOST_PROPERTIES),
                new Body(in.getEnum(Body.Type.class), in.getOptional(byte[].class)));
    }
}
