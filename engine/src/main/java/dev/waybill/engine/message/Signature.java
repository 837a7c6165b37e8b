package dev.waybill.engine.message;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;

/**
 * The sender's signature over a message.
 *
 * @param certificate the fingerprint of the sender's certificate
 * @param acceptedAt when the engine took the message
 * @param cms detached CMS in DER
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Signature(String certificate, long acceptedAt, byte[] cms) {
    public static Signature decode(Decoder in) {
        return new Signature(in.getString(), in.getLong(), in.getBytes());
    }

    public void encode(Encoder out) {
        out.putString(certificate).putLong(acceptedAt).putBytes(cms);
    }
}
