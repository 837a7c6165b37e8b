package dev.waybill.security.audit;

import dev.waybill.security.keys.Certificates;
import dev.waybill.security.keys.CertifiedKey;
import java.io.ByteArrayOutputStream;
import java.security.GeneralSecurityException;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.util.Base64;
import java.util.HexFormat;

/**
 * Signs checkpoints as detached CMS (RFC 5652) with ECDSA and SHA-256, using the JDK alone. Every engine signs as it stops,
 * and to load Bouncy Castle's signed jar for that would take longer than the engine's whole start.
 */
public final class CheckpointSigner {
    private static final int INTEGER = 0x02;
    private static final int OCTETS = 0x04;
    private static final int SEQUENCE = 0x30;
    private static final int SET = 0x31;
    private static final int EXPLICIT = 0xA0;
    private static final byte[] VERSION_1 = der(INTEGER, new byte[] {1});
    private static final byte[] SIGNED_DATA = oid("2a864886f70d010702");
    private static final byte[] DETACHED_DATA = der(SEQUENCE, oid("2a864886f70d010701"));
    private static final byte[] SHA_256 = der(SEQUENCE, oid("608648016503040201"));
    private static final byte[] ECDSA_WITH_SHA_256 = der(SEQUENCE, oid("2a8648ce3d040302"));

    private final CertifiedKey key;

    public CheckpointSigner(CertifiedKey key) {
        this.key = key;
    }

    /** As Base64 of DER. */
    public String certificate() {
        return Base64.getEncoder().encodeToString(Certificates.der(key.certificate()));
    }

    /** As Base64 of DER. */
    String sign(byte[] content) {
        X509Certificate certificate = key.certificate();
        byte[] issuerAndSerial = der(
                SEQUENCE,
                certificate.getIssuerX500Principal().getEncoded(),
                der(INTEGER, certificate.getSerialNumber().toByteArray()));
        byte[] signer =
                der(SEQUENCE, VERSION_1, issuerAndSerial, SHA_256, ECDSA_WITH_SHA_256, der(OCTETS, ecdsa(content)));
        byte[] signedData = der(SEQUENCE, VERSION_1, der(SET, SHA_256), DETACHED_DATA, der(SET, signer));
        return Base64.getEncoder().encodeToString(der(SEQUENCE, SIGNED_DATA, der(EXPLICIT, signedData)));
    }

    private byte[] ecdsa(byte[] content) {
        try {
            var signature = Signature.getInstance("SHA256withECDSA");
            signature.initSign(key.privateKey());
            signature.update(content);
            return signature.sign();
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Cannot sign with " + key, e);
        }
    }

    private static byte[] oid(String hex) {
        return der(0x06, HexFormat.of().parseHex(hex));
    }

    /** For less than 64 KiB. */
    private static byte[] der(int tag, byte[]... parts) {
        var content = new ByteArrayOutputStream();
        for (byte[] part : parts) {
            content.writeBytes(part);
        }
        var out = new ByteArrayOutputStream();
        out.write(tag);
        if (content.size() > 0xFF) {
            out.write(0x82);
            out.write(content.size() >> 8);
        } else if (content.size() > 0x7F) {
            out.write(0x81);
        }
        out.write(content.size());
        out.writeBytes(content.toByteArray());
        return out.toByteArray();
    }
}
