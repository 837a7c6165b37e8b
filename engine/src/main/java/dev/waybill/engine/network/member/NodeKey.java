package dev.waybill.engine.network.member;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.security.cms.CmsSigner;
import dev.waybill.security.keys.Certificates;
import dev.waybill.security.keys.CertifiedKey;
import java.security.KeyFactory;
import java.security.NoSuchAlgorithmException;
import java.security.spec.InvalidKeySpecException;
import java.security.spec.PKCS8EncodedKeySpec;

/** What this node signs with, and opens what is sealed for it with. Its certificate's name is the store's identity. */
public record NodeKey(CertifiedKey key, CmsSigner signer) {
    private static final int FORMAT = 1;

    static NodeKey of(CertifiedKey key) {
        return new NodeKey(key, new CmsSigner(key));
    }

    static NodeKey decode(byte[] stored) {
        return new Decoder(stored).expectVersion(FORMAT, "node's key").checked(NodeKey::read);
    }

    private static NodeKey read(Decoder in) {
        try {
            return of(new CertifiedKey(
                    KeyFactory.getInstance("EC").generatePrivate(new PKCS8EncodedKeySpec(in.getBytes())),
                    Certificates.parse(in.getBytes())));
        } catch (InvalidKeySpecException e) {
            throw Decoder.damaged("a private key that cannot be read");
        } catch (NoSuchAlgorithmException e) {
            throw new IllegalStateException("Every JDK has EC keys", e);
        }
    }

    byte[] encode() {
        return new Encoder()
                .putByte(FORMAT)
                .putBytes(key.privateKey().getEncoded())
                .putBytes(Certificates.der(key.certificate()))
                .toBytes();
    }
}
