package dev.waybill.engine.network.route;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.security.cms.CmsSigner;
import dev.waybill.security.cms.CmsVerifier;
import java.security.interfaces.ECPublicKey;

/**
 * An advert as its node signed it, which is how it is stored and passed on.
 *
 * @param version the highest is the latest
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Listing(Advert advert, long version, byte[] bytes) {
    private static final int FORMAT = 1;
    private static final byte[] TAG = new Encoder().putString("waybill-advert").toBytes();

    static Listing sign(Advert advert, long version, CmsSigner signer) {
        var content = new Encoder().putLong(version);
        advert.encode(content);
        byte[] signed = content.toBytes();
        return new Listing(
                advert,
                version,
                new Encoder()
                        .putByte(FORMAT)
                        .putBytes(signed)
                        .putBytes(signer.sign(TAG, signed))
                        .toBytes());
    }

    /** It does not check the signature. */
    static Listing decode(byte[] bytes) {
        var content = new Decoder(open(bytes).getBytes());
        long version = content.getLong();
        return new Listing(Advert.decode(content), version, bytes);
    }

    /** Whether the holder of the certificate in it has signed it. */
    boolean isSigned() {
        Decoder in = open(bytes);
        byte[] content = in.getBytes();
        return advert.certificate().getPublicKey() instanceof ECPublicKey
                && new CmsVerifier(advert.certificate()).verify(in.getBytes(), TAG, content)
                        == CmsVerifier.Verdict.VALID;
    }

    private static Decoder open(byte[] bytes) {
        return new Decoder(bytes).expectVersion(FORMAT, "advert");
    }
}
