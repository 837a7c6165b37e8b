package dev.waybill.tls;

import java.io.IOException;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.Signature;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.List;
import javax.net.ssl.KeyManagerFactory;

/**
 * What the server proves itself with.
 *
 * @param chain its own certificate first
 */
public record TlsIdentity(PrivateKey key, List<X509Certificate> chain) {
    public X509Certificate certificate() {
        return chain.get(0);
    }

    public Instant expiresAt() {
        return certificate().getNotAfter().toInstant();
    }

    boolean keyFits() {
        byte[] probe = {1};
        try {
            Signature signature = Signature.getInstance(
                    switch (key.getAlgorithm()) {
                        case "RSA", "RSASSA-PSS" -> "SHA256withRSA";
                        case "EC" -> "SHA256withECDSA";
                        default -> key.getAlgorithm();
                    });
            signature.initSign(key);
            signature.update(probe);
            byte[] signed = signature.sign();
            signature.initVerify(certificate().getPublicKey());
            signature.update(probe);
            return signature.verify(signed);
        } catch (GeneralSecurityException ofAnotherKind) {
            return false;
        }
    }

    void requireValid(Path file, Instant now) throws TlsFailure {
        Instant from = certificate().getNotBefore().toInstant();
        if (now.isAfter(expiresAt())) {
            throw new TlsFailure("The certificate in " + file + " expired at " + expiresAt() + ". Renew it.");
        }
        if (now.isBefore(from)) {
            throw new TlsFailure("The certificate in " + file + " is not valid until " + from
                    + ", and this machine's clock says " + now + ".");
        }
    }

    /** Holds this key alone, under the alias. */
    public KeyManagerFactory keyManagers(String alias) throws TlsFailure {
        try {
            char[] none = {};
            KeyStore store = KeyStore.getInstance("JKS");
            store.load(null, null);
            store.setKeyEntry(alias, key, none, chain.toArray(X509Certificate[]::new));
            KeyManagerFactory factory = KeyManagerFactory.getInstance("SunX509");
            factory.init(store, none);
            return factory;
        } catch (IOException | GeneralSecurityException e) {
            throw new TlsFailure("Cannot use the TLS certificate: " + e, e);
        }
    }

    /** Leaves out the key. */
    @Override
    public String toString() {
        return certificate().getSubjectX500Principal().toString();
    }
}
