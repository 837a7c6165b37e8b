package dev.waybill.engine.protection;

import dev.waybill.api.admin.Keys;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.security.keys.Certificates;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPublicKey;
import java.time.Instant;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * A certificate, and the principal whom it stands for. What its subject says grants nothing.
 *
 * @param principal in lower case
 */
record Enrolment(
        String fingerprint,
        String principal,
        X509Certificate certificate,
        Source source,
        boolean retired,
        @Nullable Long compromisedSince) {

    static final String KEY_PREFIX = "private-";

    // Places in X.509's key usage.
    private static final int DIGITAL_SIGNATURE = 0;
    private static final int NON_REPUDIATION = 1;
    private static final int KEY_ENCIPHERMENT = 2;
    private static final int KEY_AGREEMENT = 4;

    enum Source {
        ISSUED,
        IMPORTED_WITH_KEY,
        CERTIFICATE_ONLY
    }

    static Enrolment of(String principal, X509Certificate certificate, Source source) {
        return new Enrolment(Certificates.fingerprint(certificate), principal, certificate, source, false, null);
    }

    static Enrolment decode(Decoder in) {
        return in.checked(Enrolment::read);
    }

    private static Enrolment read(Decoder in) {
        X509Certificate certificate = Certificates.parse(in.getBytes());
        return new Enrolment(
                Certificates.fingerprint(certificate),
                in.getString(),
                certificate,
                in.getEnum(Source.class),
                in.getBoolean(),
                in.getOptional(Long.class));
    }

    byte[] encode() {
        return new Encoder()
                .putBytes(Certificates.der(certificate))
                .putString(principal)
                .putString(source.name())
                .putBoolean(retired)
                .putValue(compromisedSince)
                .toBytes();
    }

    /** What its private key is called, if the engine holds it. */
    String keyName() {
        return KEY_PREFIX + fingerprint.substring(0, 16);
    }

    Enrolment with(Source newSource, boolean nowRetired, @Nullable Long since) {
        return new Enrolment(fingerprint, principal, certificate, newSource, nowRetired, since);
    }

    Instant notBefore() {
        return certificate.getNotBefore().toInstant();
    }

    Instant notAfter() {
        return certificate.getNotAfter().toInstant();
    }

    Keys.Certificate.State state(Instant now) {
        if (compromisedSince != null) {
            return Keys.Certificate.State.COMPROMISED;
        } else if (retired) {
            return Keys.Certificate.State.RETIRED;
        } else if (now.isBefore(notBefore())) {
            return Keys.Certificate.State.NOT_YET_VALID;
        }
        return now.isAfter(notAfter()) ? Keys.Certificate.State.EXPIRED : Keys.Certificate.State.ACTIVE;
    }

    boolean isActive(Instant now) {
        return state(now) == Keys.Certificate.State.ACTIVE;
    }

    boolean maySign() {
        return allows(DIGITAL_SIGNATURE) || allows(NON_REPUDIATION);
    }

    boolean mayReceive() {
        return allows(certificate.getPublicKey() instanceof ECPublicKey ? KEY_AGREEMENT : KEY_ENCIPHERMENT);
    }

    boolean sharesKeyWith(Enrolment other) {
        return Arrays.equals(
                certificate.getPublicKey().getEncoded(),
                other.certificate.getPublicKey().getEncoded());
    }

    private boolean allows(int usage) {
        boolean[] usages = certificate.getKeyUsage();
        return usages == null || usages[usage];
    }
}
