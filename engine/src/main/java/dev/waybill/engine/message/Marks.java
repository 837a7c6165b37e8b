package dev.waybill.engine.message;

import dev.waybill.api.Receipts;
import dev.waybill.api.WaybillMessage;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The engine's notes on a message that is, or will cause, a receipt or a copy.
 *
 * @param receipt present if it is one
 * @param replayed whether it has come back from a dead-letter queue, and so no longer expires
 */
public record Marks(
        @Nullable ReceiptRequest request,
        Receipts.@Nullable Kind receipt,
        @Nullable Copy copy,
        boolean replayed) {
    public static final Marks NONE = new Marks(null, null, null, false);

    /** The id keeps receipts from whoever next uses the administration queue's name. */
    public record ReceiptRequest(int flags, String queue, long queueId) {}

    /**
     * A copy in a journal.
     *
     * @param originId the id of the queue or topic that the message was in
     * @param consumer null in the node's journal, whose copies are made at the send
     * @param keptUntil 0 for ever
     */
    public record Copy(
            long originId,
            @Nullable String subscription,
            @Nullable String consumer,
            long at,
            long keptUntil) {
        public boolean isOfSend() {
            return consumer == null;
        }
    }

    public static Marks asking(ReceiptRequest request) {
        return new Marks(request, null, null, false);
    }

    public static Marks ofReceipt(Receipts.Kind kind) {
        return new Marks(null, kind, null, false);
    }

    /** A copy causes no receipts. */
    public Marks copied(Copy how) {
        return new Marks(null, receipt, how, replayed);
    }

    Marks afterReplay() {
        return new Marks(request, receipt, null, true);
    }

    static Marks decode(Decoder in) {
        return new Marks(
                in.getBoolean() ? new ReceiptRequest(in.getInt(), in.getString(), in.getLong()) : null,
                in.getBoolean() ? in.getEnum(Receipts.Kind.class) : null,
                in.getBoolean()
                        ? new Copy(
                                in.getLong(),
                                in.getOptional(String.class),
                                in.getOptional(String.class),
                                in.getLong(),
                                in.getLong())
                        : null,
                in.getBoolean());
    }

    void encode(Encoder out) {
        out.putBoolean(request != null);
        if (request != null) {
            out.putInt(request.flags()).putString(request.queue()).putLong(request.queueId());
        }
        out.putBoolean(receipt != null);
        if (receipt != null) {
            out.putString(receipt.name());
        }
        out.putBoolean(copy != null);
        if (copy != null) {
            out.putLong(copy.originId())
                    .putValue(copy.subscription())
                    .putValue(copy.consumer())
                    .putLong(copy.at())
                    .putLong(copy.keptUntil());
        }
        out.putBoolean(replayed);
    }

    void addProperties(Map<String, Object> properties) {
        if (receipt != null) {
            properties.put(Receipts.CLASS, receipt.name());
            properties.put(Receipts.CODE, receipt.code());
        }
        if (copy != null) {
            properties.put(WaybillMessage.JOURNAL_TIME, copy.at());
            if (copy.consumer() != null) {
                properties.put(WaybillMessage.JOURNAL_CONSUMER, copy.consumer());
            }
            if (copy.subscription() != null) {
                properties.put(WaybillMessage.JOURNAL_SUBSCRIPTION, copy.subscription());
            }
        }
    }
}
