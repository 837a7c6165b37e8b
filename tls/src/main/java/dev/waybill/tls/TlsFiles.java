package dev.waybill.tls;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.KeyStore;
import java.security.PrivateKey;
import java.security.PublicKey;
import java.security.UnrecoverableKeyException;
import java.security.cert.CertificateException;
import java.security.cert.CertificateFactory;
import java.security.cert.X509Certificate;
import java.security.spec.PKCS8EncodedKeySpec;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads the server's certificate and key, from PEM or PKCS#12. The engine's Bouncy Castle is not on a server's class path. */
public final class TlsFiles {
    private static final Pattern BLOCK =
            Pattern.compile("-----BEGIN ([A-Z0-9 ]+)-----(.*?)-----END \\1-----", Pattern.DOTALL);
    private static final int MAX_BYTES = 1 << 20;
    private static final int DER_SEQUENCE = 0x30;
    private static final int DER_OCTETS = 0x04;
    private static final byte[] DER_ZERO = {2, 1, 0};

    private TlsFiles() {}

    /** Empty if no certificate is set. The function gives a setting by its property name. */
    public static Optional<TlsIdentity> read(Function<String, Optional<String>> settings, Instant now)
            throws TlsFailure {
        Optional<Path> certificate = file(settings, "waybill.tls.certificate");
        Optional<Path> key = file(settings, "waybill.tls.key");
        Optional<Path> password = file(settings, "waybill.tls.password.file");
        if (certificate.isEmpty()) {
            if (key.isPresent() || password.isPresent()) {
                throw new TlsFailure(
                        "A TLS key or password is set, but no certificate. Give --tls-certificate or WAYBILL_TLS_CERTIFICATE.");
            }
            return Optional.empty();
        }
        Path file = certificate.get();
        byte[] bytes = bytes(file);
        boolean isPem = new String(bytes, ISO_8859_1).contains("-----BEGIN ");
        if (!isPem && key.isPresent()) {
            throw new TlsFailure(
                    file + " is not PEM, so it takes no --tls-key. Give PEM for both, or one PKCS#12 file.");
        }
        TlsIdentity identity = isPem ? fromPem(file, key.orElse(file)) : fromPkcs12(file, bytes, password);
        identity.requireValid(file, now);
        return Optional.of(identity);
    }

    private static Optional<Path> file(Function<String, Optional<String>> settings, String name) {
        return settings.apply(name)
                .map(String::strip)
                .filter(text -> !text.isEmpty())
                .map(text -> TypedPaths.of(text).toAbsolutePath().normalize());
    }

    private static TlsIdentity fromPem(Path certificateFile, Path keyFile) throws TlsFailure {
        List<X509Certificate> chain = new ArrayList<>();
        for (MatchResult block : blocks(certificateFile, "CERTIFICATE")) {
            try {
                chain.add((X509Certificate) CertificateFactory.getInstance("X.509")
                        .generateCertificate(new ByteArrayInputStream(content(block))));
            } catch (CertificateException | IllegalArgumentException e) {
                throw new TlsFailure("A certificate in " + certificateFile + " is damaged: " + e.getMessage(), e);
            }
        }
        if (chain.isEmpty()) {
            throw new TlsFailure(certificateFile + " holds no certificate. With certbot, give fullchain.pem.");
        }
        List<MatchResult> keys = blocks(keyFile, ".*PRIVATE KEY");
        if (keys.size() != 1) {
            throw new TlsFailure(keyFile + " must hold one private key in PEM, and has " + keys.size()
                    + ". Name the key's file with --tls-key or WAYBILL_TLS_KEY: with certbot, privkey.pem.");
        }
        if (keys.get(0).group().matches("(?s)-----BEGIN ENCRYPTED.*|.*Proc-Type: 4,ENCRYPTED.*")) {
            throw new TlsFailure("The private key in " + keyFile + " is encrypted. To keep a password on it, put it in"
                    + " PKCS#12 with 'openssl pkcs12 -export', and give --tls-password-file.");
        }
        for (X509Certificate candidate : chain) {
            PrivateKey key = keyOf(candidate, keys.get(0));
            if (key != null && !issuedAnother(candidate, chain)) {
                List<X509Certificate> ownFirst = Stream.concat(Stream.of(candidate), chain.stream())
                        .distinct()
                        .toList();
                return new TlsIdentity(key, ownFirst);
            }
        }
        throw new TlsFailure("The private key in %s does not belong to the certificate in %s, which is for %s."
                .formatted(keyFile, certificateFile, chain.get(0).getSubjectX500Principal()));
    }

    private static TlsIdentity fromPkcs12(Path file, byte[] bytes, Optional<Path> passwordFile) throws TlsFailure {
        char[] password = passwordFile.isEmpty()
                ? new char[0]
                : new String(bytes(passwordFile.get()), UTF_8)
                        .replaceAll("\\A\uFEFF|[\\r\\n]+\\z", "")
                        .toCharArray();
        List<TlsIdentity> found = new ArrayList<>();
        try {
            KeyStore store = KeyStore.getInstance("PKCS12");
            store.load(new ByteArrayInputStream(bytes), password);
            for (String alias : Collections.list(store.aliases())) {
                if (store.getKey(alias, password) instanceof PrivateKey key
                        && store.getCertificateChain(alias) != null) {
                    found.add(new TlsIdentity(
                            key,
                            Stream.of(store.getCertificateChain(alias))
                                    .map(X509Certificate.class::cast)
                                    .toList()));
                }
            }
        } catch (IOException | GeneralSecurityException e) {
            if (!(e instanceof UnrecoverableKeyException || e.getCause() instanceof UnrecoverableKeyException)) {
                throw new TlsFailure(file + " is neither PEM nor PKCS#12: " + e.getMessage(), e);
            }
            throw new TlsFailure(
                    passwordFile.isEmpty()
                            ? file
                                    + " needs its password. Name a file that holds it with --tls-password-file or WAYBILL_TLS_PASSWORD_FILE."
                            : "The password in %s does not open %s. It is wrong, or not ASCII, which Java requires."
                                    .formatted(passwordFile.get(), file),
                    e);
        }
        if (found.size() != 1) {
            throw new TlsFailure(
                    file + " must hold one private key with its certificate, and has " + found.size() + ".");
        }
        if (!found.get(0).keyFits()) {
            throw new TlsFailure("The private key in " + file + " does not belong to its certificate.");
        }
        return found.get(0);
    }

    private static boolean issuedAnother(X509Certificate certificate, List<X509Certificate> chain) {
        return chain.stream()
                .anyMatch(other -> !other.equals(certificate)
                        && other.getIssuerX500Principal().equals(certificate.getSubjectX500Principal()));
    }

    /** Null unless the block holds this certificate's key. */
    private static @Nullable PrivateKey keyOf(X509Certificate certificate, MatchResult block) {
        PublicKey publicKey = certificate.getPublicKey();
        try {
            byte[] pkcs8 = block.group(1).equals("PRIVATE KEY") ? content(block) : asPkcs8(content(block), publicKey);
            PrivateKey key =
                    KeyFactory.getInstance(publicKey.getAlgorithm()).generatePrivate(new PKCS8EncodedKeySpec(pkcs8));
            return new TlsIdentity(key, List.of(certificate)).keyFits() ? key : null;
        } catch (GeneralSecurityException | IllegalArgumentException notOfThatKind) {
            return null;
        }
    }

    /** The JDK does not read OpenSSL's older "RSA" and "EC PRIVATE KEY". PKCS#8 is the same behind the algorithm's name. */
    private static byte[] asPkcs8(byte[] key, PublicKey publicKey) {
        byte[] info = publicKey.getEncoded();
        int start = 2 + (info[1] < 0 ? info[1] & 0x7F : 0);
        byte[] algorithm = Arrays.copyOfRange(info, start, start + 2 + (info[start + 1] & 0x7F));
        return der(DER_SEQUENCE, DER_ZERO, algorithm, der(DER_OCTETS, key));
    }

    private static byte[] der(int tag, byte[]... parts) {
        int length = Stream.of(parts).mapToInt(part -> part.length).sum();
        var out = new ByteArrayOutputStream();
        out.write(tag);
        if (length > 0xFF) {
            out.write(0x82);
            out.write(length >> Byte.SIZE);
        } else if (length > 0x7F) {
            out.write(0x81);
        }
        out.write(length);
        Stream.of(parts).forEach(out::writeBytes);
        return out.toByteArray();
    }

    private static List<MatchResult> blocks(Path file, String label) throws TlsFailure {
        return BLOCK.matcher(new String(bytes(file), ISO_8859_1))
                .results()
                .filter(block -> block.group(1).matches(label))
                .toList();
    }

    private static byte[] content(MatchResult block) {
        return Base64.getMimeDecoder().decode(block.group(2));
    }

    private static byte[] bytes(Path file) throws TlsFailure {
        try (InputStream in = new FileInputStream(file.toFile())) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            if (bytes.length > MAX_BYTES) {
                throw new TlsFailure(file + " is over 1 MiB, so it is no certificate, key or password.");
            }
            return bytes;
        } catch (IOException e) {
            throw new TlsFailure("Cannot read a file that TLS needs: " + e.getMessage(), e);
        }
    }
}
