package dev.waybill.security.keys;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.security.cms.CmsSigner;
import dev.waybill.security.cms.CmsVerifier;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.StringReader;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.cert.X509Certificate;
import java.security.interfaces.RSAPublicKey;
import java.security.spec.PKCS8EncodedKeySpec;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Collectors;
import org.bouncycastle.asn1.ASN1Encodable;
import org.bouncycastle.asn1.pkcs.PrivateKeyInfo;
import org.bouncycastle.asn1.sec.SECObjectIdentifiers;
import org.bouncycastle.asn1.x509.SubjectPublicKeyInfo;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.openssl.PEMEncryptedKeyPair;
import org.bouncycastle.openssl.PEMKeyPair;
import org.bouncycastle.openssl.PEMParser;
import org.bouncycastle.pkcs.PKCS8EncryptedPrivateKeyInfo;
import org.jspecify.annotations.Nullable;

/** A certificate from an operator's file, of a kind that Waybill can use, and its private key if the file has it. */
public record Imported(
        X509Certificate certificate, @Nullable PrivateKey privateKey) {
    private static final int MAX_BYTES = 256 << 10;

    public static Imported fromPem(String text) {
        requireSmall(text.length());
        List<X509Certificate> certificates = new ArrayList<>();
        List<byte[]> keys = new ArrayList<>();
        String lines = text.replace("\uFEFF", "").lines().map(String::strip).collect(Collectors.joining("\n"));
        try (var parser = new PEMParser(new StringReader(lines))) {
            for (Object item = parser.readObject(); item != null; item = parser.readObject()) {
                if (item instanceof X509CertificateHolder holder) {
                    certificates.add(Certificates.parse(holder.getEncoded()));
                } else if (item instanceof PrivateKeyInfo key) {
                    keys.add(key.getEncoded());
                } else if (item instanceof PEMKeyPair pair) {
                    keys.add(pair.getPrivateKeyInfo().getEncoded());
                } else if (item instanceof PEMEncryptedKeyPair || item instanceof PKCS8EncryptedPrivateKeyInfo) {
                    throw new IOException("its private key is encrypted. Import it as PKCS#12, with the password");
                }
            }
        } catch (IOException | RuntimeException e) {
            throw refused("The PEM text cannot be read: " + e.getMessage());
        }
        return choose(certificates, keys);
    }

    public static Imported fromPkcs12(byte[] file, char[] password) {
        requireSmall(file.length);
        List<X509Certificate> certificates = new ArrayList<>();
        List<byte[]> keys = new ArrayList<>();
        try {
            // Bouncy Castle refuses an empty password, and the JDK one that is not ASCII.
            KeyStore store = password.length == 0
                    ? KeyStore.getInstance("PKCS12")
                    : KeyStore.getInstance("PKCS12", BouncyCastle.PROVIDER);
            store.load(new ByteArrayInputStream(file), password);
            for (String alias : Collections.list(store.aliases())) {
                if (store.getCertificate(alias) instanceof X509Certificate certificate) {
                    certificates.add(Certificates.parse(certificate.getEncoded()));
                }
                if (store.getKey(alias, password) instanceof PrivateKey key) {
                    keys.add(key.getEncoded());
                }
            }
        } catch (IOException | GeneralSecurityException | RuntimeException e) {
            throw refused("The password is wrong, or the file is not PKCS#12");
        }
        if (keys.isEmpty()) {
            throw refused("The file has no private key. Import a certificate alone as PEM");
        }
        return choose(certificates, keys);
    }

    @Override
    public String toString() {
        return certificate.getSubjectX500Principal().toString();
    }

    private static Imported choose(List<X509Certificate> certificates, List<byte[]> keys) {
        if (certificates.isEmpty()) {
            throw refused("The file has no certificate");
        }
        if (keys.size() > 1) {
            throw refused("The file has several private keys. Import one at a time");
        }
        List<X509Certificate> candidates = keys.isEmpty() ? certificates.subList(0, 1) : certificates;
        for (X509Certificate certificate : candidates) {
            if (isAllowed(certificate)) {
                PrivateKey key = keys.isEmpty() ? null : keyOf(certificate, keys.get(0));
                if (keys.isEmpty() || key != null) {
                    return new Imported(certificate, key);
                }
            }
        }
        throw refused(
                candidates.stream().allMatch(Imported::isAllowed)
                        ? "The private key belongs to no certificate in the file"
                        : "The certificate's key must be ECDSA on P-256 or P-384, or RSA of 2048 to 8192 bits");
    }

    private static @Nullable PrivateKey keyOf(X509Certificate certificate, byte[] pkcs8) {
        try {
            PrivateKey key = KeyFactory.getInstance(certificate.getPublicKey().getAlgorithm())
                    .generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
            byte[] probe = Secrets.randomBytes(16);
            byte[] signature = new CmsSigner(new CertifiedKey(key, certificate)).sign(probe);
            return new CmsVerifier(certificate).verify(signature, probe) == CmsVerifier.Verdict.VALID ? key : null;
        } catch (GeneralSecurityException e) {
            return null;
        }
    }

    private static boolean isAllowed(X509Certificate certificate) {
        if (certificate.getPublicKey() instanceof RSAPublicKey rsa) {
            int bits = rsa.getModulus().bitLength();
            return rsa.getAlgorithm().equals("RSA") && bits >= 2048 && bits <= 8192;
        }
        ASN1Encodable curve = SubjectPublicKeyInfo.getInstance(
                        certificate.getPublicKey().getEncoded())
                .getAlgorithm()
                .getParameters();
        return SECObjectIdentifiers.secp256r1.equals(curve) || SECObjectIdentifiers.secp384r1.equals(curve);
    }

    private static void requireSmall(int size) {
        if (size > MAX_BYTES) {
            throw new WaybillException(ErrorCode.TOO_LARGE, "A certificate's file may have at most 256 KiB");
        }
    }

    private static WaybillException refused(String text) {
        return new WaybillException(ErrorCode.INVALID_SETTING, text);
    }
}
