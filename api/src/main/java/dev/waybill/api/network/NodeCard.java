package dev.waybill.api.network;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.io.ByteArrayInputStream;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.security.cert.CertificateFactory;
import java.util.HexFormat;

/**
 * A node's public face.
 *
 * @param address such as {@code https://central.example.com:8080}, or empty if it cannot be called
 * @param certificate in PEM
 */
public record NodeCard(String name, String address, String certificate) {
    public NodeCard withAddress(String other) {
        return new NodeCard(name, other, certificate);
    }

    /** The certificate's SHA-256 in hex, for two people to compare. */
    public String fingerprint() {
        try {
            byte[] der = CertificateFactory.getInstance("X.509")
                    .generateCertificate(
                            new ByteArrayInputStream(certificate.strip().getBytes(UTF_8)))
                    .getEncoded();
            return HexFormat.of().formatHex(MessageDigest.getInstance("SHA-256").digest(der));
        } catch (GeneralSecurityException e) {
            throw new WaybillException(ErrorCode.INVALID_SETTING, "The card's certificate is not X.509 in PEM", e);
        }
    }
}
