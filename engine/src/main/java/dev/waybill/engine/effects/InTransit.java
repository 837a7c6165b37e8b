package dev.waybill.engine.effects;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.message.Signature;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.protection.Payloads;
import dev.waybill.engine.store.OpaqueKey;
import org.jspecify.annotations.Nullable;

/**
 * A message that has left its outgoing queue, as its node keeps it until the answer.
 *
 * @param key tells this send from any other, also one of the same message
 * @param signature over the message as its destination will have it
 */
public record InTransit(
        OpaqueKey key, Payloads.Opened opened, @Nullable Signature signature) {
    private static final int FORMAT = 1;

    public byte[] pack(Payloads payloads, DestinationDefinition queue) {
        var out = new Encoder().putByte(FORMAT);
        key.encode(out);
        out.putBoolean(signature != null);
        if (signature != null) {
            signature.encode(out);
        }
        byte[] record = out.putBytes(opened.stored().encode()).toBytes();
        return opened.sealed() || queue.settings().encrypted() ? payloads.sealRecord(queue, record) : record;
    }

    /** For one that is to go whatever it holds. Null if it is unfit, or its key is missing. */
    public static Payloads.@Nullable Opened openIfFit(Payloads payloads, DestinationDefinition queue, byte[] payload) {
        try {
            InTransit message = unpack(payloads, queue, payload);
            return message == null ? null : message.opened();
        } catch (WaybillException e) {
            if (e.code() != ErrorCode.KEY_UNAVAILABLE && e.code() != ErrorCode.STORE_DAMAGED) {
                throw e;
            }
            return null;
        }
    }

    /** Null if it was altered in the store. */
    public static @Nullable InTransit unpack(Payloads payloads, DestinationDefinition queue, byte[] payload) {
        boolean sealed = payload.length > 0 && payload[0] == StoredMessage.SEALED_FORMAT;
        byte[] record = payloads.openRecord(queue, payload);
        if (record == null || (!sealed && queue.holdings().allSealed())) {
            return null;
        }
        var in = new Decoder(record).expectVersion(FORMAT, "message in transit");
        OpaqueKey key = OpaqueKey.decode(in);
        Signature signature = in.getBoolean() ? Signature.decode(in) : null;
        return new InTransit(key, new Payloads.Opened(StoredMessage.decode(in.getBytes()), sealed), signature);
    }
}
