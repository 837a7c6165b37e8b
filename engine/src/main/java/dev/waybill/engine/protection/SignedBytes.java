package dev.waybill.engine.protection;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.waybill.api.WaybillException;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * What a signature covers: a tag, a trust domain and a message's canonical bytes.
 *
 * @param domain the store's identity, so that no other store takes the message
 */
record SignedBytes(String domain, Message message) {
    private static final byte[] TAG = "waybill-signed-message".getBytes(US_ASCII);

    /** Null unless these are exactly the bytes of some message. */
    static @Nullable SignedBytes parse(byte[] content) {
        try {
            var in = new Decoder(content);
            in.getBytes();
            var parsed = new SignedBytes(in.getString(), StoredMessage.getMessage(in));
            byte[] head = parsed.head();
            boolean canonical =
                    content.length == head.length + parsed.message.body().sizeBytes()
                            && Arrays.equals(head, 0, head.length, content, 0, head.length);
            return canonical ? parsed : null;
        } catch (WaybillException malformed) {
            return null;
        }
    }

    /** The body is a part of its own, so that it is not copied. */
    byte[][] parts() {
        return new byte[][] {head(), message.body().bytesOrNone()};
    }

    byte[] whole() {
        return Encoder.join(head(), message.body().bytesOrNone());
    }

    private byte[] head() {
        var out = new Encoder(320).putBytes(TAG).putString(domain);
        StoredMessage.putMessageUpToBody(out, message);
        return out.toBytes();
    }
}
