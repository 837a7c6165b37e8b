package dev.waybill.security.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.WaybillException;
import dev.waybill.security.cms.CmsVerifier;
import dev.waybill.security.keys.Certificates;
import java.security.cert.X509Certificate;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** Checks that checkpoints were signed with the certificates that they carry. Whom to trust is the caller's matter. */
final class Signatures {
    private String lastCertificate = "";
    private @Nullable CmsVerifier verifier;

    boolean isValid(Checkpoint checkpoint) {
        try {
            if (verifier == null || !checkpoint.certificate().equals(lastCertificate)) {
                verifier = new CmsVerifier(certificate(checkpoint));
                lastCertificate = checkpoint.certificate();
            }
            byte[] signature = Base64.getDecoder().decode(checkpoint.signature());
            return verifier.verify(signature, checkpoint.signed().getBytes(UTF_8)) == CmsVerifier.Verdict.VALID;
        } catch (IllegalArgumentException | WaybillException malformed) {
            return false;
        }
    }

    /** Of a valid checkpoint's signer. */
    static String fingerprint(Checkpoint checkpoint) {
        return Certificates.fingerprint(certificate(checkpoint));
    }

    private static X509Certificate certificate(Checkpoint checkpoint) {
        return Certificates.parse(Base64.getDecoder().decode(checkpoint.certificate()));
    }
}
