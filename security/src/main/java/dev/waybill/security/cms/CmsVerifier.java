package dev.waybill.security.cms;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.security.keys.Certificates;
import java.io.IOException;
import java.security.cert.X509Certificate;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cms.CMSException;
import org.bouncycastle.cms.CMSSignedData;
import org.bouncycastle.cms.DefaultCMSSignatureAlgorithmNameGenerator;
import org.bouncycastle.cms.SignerInformation;
import org.bouncycastle.cms.SignerInformationVerifier;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.crypto.params.RSAKeyParameters;
import org.bouncycastle.crypto.util.PublicKeyFactory;
import org.bouncycastle.operator.DefaultDigestAlgorithmIdentifierFinder;
import org.bouncycastle.operator.DefaultSignatureAlgorithmIdentifierFinder;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.bc.BcContentVerifierProviderBuilder;
import org.bouncycastle.operator.bc.BcDigestCalculatorProvider;
import org.bouncycastle.operator.bc.BcECContentVerifierProviderBuilder;
import org.bouncycastle.operator.bc.BcRSAContentVerifierProviderBuilder;

/** Checks detached CMS signatures against one certificate's key. It judges neither dates nor trust. Thread-safe. */
public final class CmsVerifier {
    public static final int MAX_SIGNATURE_BYTES = 16 << 10;

    private static final Set<String> DIGESTS = Set.of(
            NISTObjectIdentifiers.id_sha256.getId(),
            NISTObjectIdentifiers.id_sha384.getId(),
            NISTObjectIdentifiers.id_sha512.getId());
    private static final Set<String> SIGNATURES = Set.of(
            X9ObjectIdentifiers.ecdsa_with_SHA256.getId(),
            X9ObjectIdentifiers.ecdsa_with_SHA384.getId(),
            X9ObjectIdentifiers.ecdsa_with_SHA512.getId(),
            PKCSObjectIdentifiers.rsaEncryption.getId(),
            PKCSObjectIdentifiers.sha256WithRSAEncryption.getId(),
            PKCSObjectIdentifiers.sha384WithRSAEncryption.getId(),
            PKCSObjectIdentifiers.sha512WithRSAEncryption.getId());

    public enum Verdict {
        VALID,
        /** Not detached CMS with one signer, or too large. */
        MALFORMED,
        FORBIDDEN_ALGORITHM,
        OTHER_SIGNER,
        ALTERED
    }

    private final X509CertificateHolder holder;
    private final SignerInformationVerifier verifier;

    /** @throws WaybillException for much that the JDK takes as a certificate, such as a point that is not on its curve */
    public CmsVerifier(X509Certificate certificate) {
        try {
            holder = new X509CertificateHolder(Certificates.der(certificate));
            AsymmetricKeyParameter key = PublicKeyFactory.createKey(holder.getSubjectPublicKeyInfo());
            var digests = new DefaultDigestAlgorithmIdentifierFinder();
            BcContentVerifierProviderBuilder builder = key instanceof RSAKeyParameters
                    ? new BcRSAContentVerifierProviderBuilder(digests)
                    : new BcECContentVerifierProviderBuilder(digests);
            verifier = new SignerInformationVerifier(
                    new DefaultCMSSignatureAlgorithmNameGenerator(),
                    new DefaultSignatureAlgorithmIdentifierFinder(),
                    builder.build(key),
                    new BcDigestCalculatorProvider());
        } catch (IOException | OperatorCreationException | RuntimeException e) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING, "That certificate is malformed, or its key cannot check a signature", e);
        }
    }

    /** Checks a signature in DER over the parts as one run of bytes. */
    public Verdict verify(byte[] signature, byte[]... parts) {
        if (signature.length > MAX_SIGNATURE_BYTES) {
            return Verdict.MALFORMED;
        }
        SignerInformation signer;
        try {
            var signed = new CMSSignedData(new Content(List.of(parts)), signature);
            Collection<SignerInformation> signers = signed.getSignerInfos().getSigners();
            if (signers.size() != 1 || !signed.isDetachedSignature()) {
                return Verdict.MALFORMED;
            }
            signer = signers.iterator().next();
            if (!signer.getSID().match(holder)) {
                return Verdict.OTHER_SIGNER;
            }
        } catch (CMSException | RuntimeException e) {
            return Verdict.MALFORMED;
        }
        if (!DIGESTS.contains(signer.getDigestAlgOID()) || !SIGNATURES.contains(signer.getEncryptionAlgOID())) {
            return Verdict.FORBIDDEN_ALGORITHM;
        }
        try {
            return signer.verify(verifier) ? Verdict.VALID : Verdict.ALTERED;
        } catch (CMSException | RuntimeException e) {
            return Verdict.ALTERED;
        }
    }
}
