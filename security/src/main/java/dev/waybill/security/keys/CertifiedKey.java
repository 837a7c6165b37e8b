package dev.waybill.security.keys;

import java.security.PrivateKey;
import java.security.cert.X509Certificate;

/** A private key and the certificate of its public key. */
public record CertifiedKey(PrivateKey privateKey, X509Certificate certificate) {
    @Override
    public String toString() {
        return "the key of " + certificate.getSubjectX500Principal();
    }
}
