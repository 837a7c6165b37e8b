package dev.waybill.security.cms;

import dev.waybill.security.keys.Certificates;
import dev.waybill.security.keys.CertifiedKey;
import java.io.IOException;
import java.security.cert.X509Certificate;
import java.util.List;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.DERNull;
import org.bouncycastle.asn1.nist.NISTObjectIdentifiers;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.asn1.x9.X9ObjectIdentifiers;
import org.bouncycastle.cert.X509CertificateHolder;
import org.bouncycastle.cms.CMSException;
import org.bouncycastle.cms.CMSSignedData;
import org.bouncycastle.cms.CMSSignedDataGenerator;
import org.bouncycastle.cms.SignerInfoGeneratorBuilder;
import org.bouncycastle.crypto.params.AsymmetricKeyParameter;
import org.bouncycastle.crypto.params.RSAKeyParameters;
import org.bouncycastle.crypto.util.PrivateKeyFactory;
import org.bouncycastle.operator.ContentSigner;
import org.bouncycastle.operator.OperatorCreationException;
import org.bouncycastle.operator.bc.BcDigestCalculatorProvider;
import org.bouncycastle.operator.bc.BcECContentSignerBuilder;
import org.bouncycastle.operator.bc.BcRSAContentSignerBuilder;
import org.bouncycastle.util.CollectionStore;

/** Makes detached CMS signatures with SHA-256, in DER. Thread-safe. */
public final class CmsSigner {
    private static final AlgorithmIdentifier SHA_256 = new AlgorithmIdentifier(NISTObjectIdentifiers.id_sha256);
    private static final AlgorithmIdentifier ECDSA = new AlgorithmIdentifier(X9ObjectIdentifiers.ecdsa_with_SHA256);
    private static final AlgorithmIdentifier RSA =
            new AlgorithmIdentifier(PKCSObjectIdentifiers.sha256WithRSAEncryption, DERNull.INSTANCE);

    private final X509Certificate certificate;
    private final X509CertificateHolder holder;
    private final AsymmetricKeyParameter key;

    public CmsSigner(CertifiedKey certified) {
        certificate = certified.certificate();
        try {
            holder = new X509CertificateHolder(Certificates.der(certificate));
            key = PrivateKeyFactory.createKey(certified.privateKey().getEncoded());
        } catch (IOException e) {
            throw new IllegalArgumentException("Cannot sign with " + certified, e);
        }
    }

    /** Signs the parts as one run of bytes. The signature leaves out the certificate, to be small. */
    public byte[] sign(byte[]... parts) {
        try {
            ContentSigner signer = key instanceof RSAKeyParameters
                    ? new BcRSAContentSignerBuilder(RSA, SHA_256).build(key)
                    : new BcECContentSignerBuilder(ECDSA, SHA_256).build(key);
            var generator = new CMSSignedDataGenerator();
            generator.addSignerInfoGenerator(new SignerInfoGeneratorBuilder(new BcDigestCalculatorProvider())
                    .setDirectSignature(true)
                    .build(signer, holder));
            return generator.generate(new Content(List.of(parts)), false).getEncoded(ASN1Encoding.DER);
        } catch (OperatorCreationException | CMSException | IOException e) {
            throw new IllegalStateException("Cannot sign as " + certificate.getSubjectX500Principal(), e);
        }
    }

    /** Puts the certificate in a signature, so that OpenSSL needs no {@code -certfile}. */
    public static byte[] withCertificate(byte[] signature, X509Certificate certificate) {
        try {
            var certificates = new CollectionStore<>(List.of(new X509CertificateHolder(Certificates.der(certificate))));
            return CMSSignedData.replaceCertificatesAndCRLs(new CMSSignedData(signature), certificates, null, null)
                    .getEncoded(ASN1Encoding.DER);
        } catch (CMSException | IOException e) {
            throw new IllegalArgumentException("That is no CMS signature", e);
        }
    }
}
