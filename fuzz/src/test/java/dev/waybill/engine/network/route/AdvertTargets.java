package dev.waybill.engine.network.route;

import static dev.waybill.api.ErrorCode.INVALID_MESSAGE;
import static dev.waybill.api.ErrorCode.INVALID_NAME;
import static dev.waybill.api.ErrorCode.INVALID_SETTING;
import static dev.waybill.api.ErrorCode.STORE_DAMAGED;
import static dev.waybill.api.ErrorCode.UNKNOWN_FORMAT;

import dev.waybill.api.network.PublicQueue;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.fuzz.Samples;
import dev.waybill.fuzz.Target;
import dev.waybill.security.cms.CmsSigner;
import dev.waybill.security.keys.Authority;
import dev.waybill.security.keys.CertifiedKey;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.util.List;
import java.util.UUID;

/** What a node says of itself. Anyone can sign one, and a peer passes it on. */
public final class AdvertTargets {
    private static final CertifiedKey KEY = Authority.create("hub", Instant.EPOCH);
    private static final CmsSigner SIGNER = new CmsSigner(KEY);

    private AdvertTargets() {}

    public static Target<?> advert() {
        return Target.of(
                        input -> {
                            Listing listing = Listing.decode(input);
                            listing.isSigned();
                            return listing.advert();
                        },
                        STORE_DAMAGED,
                        UNKNOWN_FORMAT,
                        INVALID_MESSAGE,
                        INVALID_NAME,
                        INVALID_SETTING)
                .writtenBy(advert -> {
                    var content = new Encoder().putLong(1);
                    advert.encode(content);
                    return withSignature(content.toBytes(), new byte[0]);
                })
                .seeds(listing())
                .faults(offItsCurve());
    }

    public static byte[] listing() {
        var queue = new PublicQueue("orders", "hub", "label", new UUID(1, 2), new UUID(3, 4));
        return Listing.sign(
                        new Advert(
                                "hub",
                                KEY.certificate(),
                                1,
                                "site",
                                true,
                                List.of(new Advert.Edge("branch", 1, true)),
                                List.of(queue)),
                        1,
                        SIGNER)
                .bytes();
    }

    /** The JDK takes such a certificate, and Bouncy Castle does not. */
    public static byte[] offItsCurve() {
        byte[] key = KEY.certificate().getPublicKey().getEncoded();
        long end = ByteBuffer.wrap(key).getLong(key.length - Long.BYTES);
        return Samples.replace(listing(), new Encoder().putLong(end), new Encoder().putLong(end ^ 1));
    }

    private static byte[] withSignature(byte[] content, byte[] signature) {
        return new Encoder().putByte(1).putBytes(content).putBytes(signature).toBytes();
    }
}
