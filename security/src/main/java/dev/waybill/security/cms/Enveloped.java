package dev.waybill.security.cms;

import dev.waybill.security.Sha256;
import dev.waybill.security.keys.BouncyCastle;
import dev.waybill.security.keys.CertifiedKey;
import java.io.IOException;
import java.security.AlgorithmParameters;
import java.security.GeneralSecurityException;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPublicKey;
import java.security.spec.MGF1ParameterSpec;
import java.util.Arrays;
import java.util.List;
import javax.crypto.spec.GCMParameterSpec;
import javax.crypto.spec.OAEPParameterSpec;
import javax.crypto.spec.PSource;
import org.bouncycastle.asn1.ASN1Encoding;
import org.bouncycastle.asn1.cms.AuthEnvelopedData;
import org.bouncycastle.asn1.cms.GCMParameters;
import org.bouncycastle.asn1.pkcs.PKCSObjectIdentifiers;
import org.bouncycastle.asn1.x509.AlgorithmIdentifier;
import org.bouncycastle.cms.CMSAlgorithm;
import org.bouncycastle.cms.CMSAuthEnvelopedData;
import org.bouncycastle.cms.CMSAuthEnvelopedDataGenerator;
import org.bouncycastle.cms.CMSException;
import org.bouncycastle.cms.CMSProcessableByteArray;
import org.bouncycastle.cms.RecipientInfoGenerator;
import org.bouncycastle.cms.RecipientInformation;
import org.bouncycastle.cms.jcajce.JceCMSContentEncryptorBuilder;
import org.bouncycastle.cms.jcajce.JceKeyAgreeAuthEnvelopedRecipient;
import org.bouncycastle.cms.jcajce.JceKeyAgreeRecipientId;
import org.bouncycastle.cms.jcajce.JceKeyAgreeRecipientInfoGenerator;
import org.bouncycastle.cms.jcajce.JceKeyTransAuthEnvelopedRecipient;
import org.bouncycastle.cms.jcajce.JceKeyTransRecipientId;
import org.bouncycastle.cms.jcajce.JceKeyTransRecipientInfoGenerator;
import org.bouncycastle.operator.OutputAEADEncryptor;
import org.bouncycastle.operator.jcajce.JcaAlgorithmParametersConverter;
import org.jspecify.annotations.Nullable;

/**
 * CMS AuthEnvelopedData with AES-256-GCM, under a key of its own for each message.
 *
 * <p>The nonce is a hash of a binding, which says whose message it is. The tag depends on the nonce, so ciphertext that
 * is copied into another message fails.
 */
public final class Enveloped {
    private static final int NONCE_BYTES = 12;
    private static final int TAG_BITS = 128;

    private final CMSAuthEnvelopedData data;

    private Enveloped(CMSAuthEnvelopedData data) {
        this.data = data;
    }

    /** Returns DER. */
    public static byte[] encrypt(byte[] content, byte[] binding, List<X509Certificate> recipients) {
        try {
            var generator = new CMSAuthEnvelopedDataGenerator();
            for (X509Certificate recipient : recipients) {
                generator.addRecipientInfoGenerator(keyFor(recipient));
            }
            var parameters = AlgorithmParameters.getInstance("GCM", BouncyCastle.PROVIDER);
            parameters.init(new GCMParameterSpec(TAG_BITS, nonce(binding)));
            var encryptor = (OutputAEADEncryptor) new JceCMSContentEncryptorBuilder(CMSAlgorithm.AES256_GCM)
                    .setProvider(BouncyCastle.PROVIDER)
                    .setAlgorithmParameters(parameters)
                    .build();
            return generator
                    .generate(new CMSProcessableByteArray(content), encryptor)
                    .toASN1Structure()
                    .getEncoded(ASN1Encoding.DER);
        } catch (CMSException | GeneralSecurityException | IOException e) {
            throw new IllegalStateException("Cannot encrypt to the recipients: " + e.getMessage(), e);
        }
    }

    /** Null if the bytes are not what {@link #encrypt} makes for this binding. */
    public static @Nullable Enveloped parse(byte[] encoded, byte[] binding) {
        try {
            var data = new CMSAuthEnvelopedData(encoded);
            AlgorithmIdentifier cipher = AuthEnvelopedData.getInstance(
                            data.toASN1Structure().getContent())
                    .getAuthEncryptedContentInfo()
                    .getContentEncryptionAlgorithm();
            GCMParameters parameters = GCMParameters.getInstance(cipher.getParameters());
            boolean fits = cipher.getAlgorithm().equals(CMSAlgorithm.AES256_GCM)
                    && parameters.getIcvLen() * Byte.SIZE == TAG_BITS
                    && Arrays.equals(parameters.getNonce(), nonce(binding));
            return fits ? new Enveloped(data) : null;
        } catch (CMSException | RuntimeException e) {
            return null;
        }
    }

    public boolean isFor(X509Certificate certificate) {
        return entryOf(certificate) != null;
    }

    /** Null if it was altered, or is not for this key. */
    public byte @Nullable [] decrypt(CertifiedKey key) {
        RecipientInformation entry = entryOf(key.certificate());
        try {
            if (entry == null) {
                return null;
            }
            return entry.getContent(
                    key.certificate().getPublicKey() instanceof ECPublicKey
                            ? new JceKeyAgreeAuthEnvelopedRecipient(key.privateKey()).setProvider(BouncyCastle.PROVIDER)
                            : new JceKeyTransAuthEnvelopedRecipient(key.privateKey())
                                    .setProvider(BouncyCastle.PROVIDER));
        } catch (CMSException | RuntimeException e) {
            return null;
        }
    }

    private @Nullable RecipientInformation entryOf(X509Certificate certificate) {
        return data.getRecipientInfos()
                .get(
                        certificate.getPublicKey() instanceof ECPublicKey
                                ? new JceKeyAgreeRecipientId(certificate)
                                : new JceKeyTransRecipientId(certificate));
    }

    private static RecipientInfoGenerator keyFor(X509Certificate recipient) throws GeneralSecurityException {
        if (recipient.getPublicKey() instanceof ECPublicKey theirs) {
            // Bouncy Castle's generator works on a general curve, at twice the cost.
            var generator = KeyPairGenerator.getInstance("EC");
            generator.initialize(theirs.getParams().getOrder().bitLength());
            KeyPair once = generator.generateKeyPair();
            return new JceKeyAgreeRecipientInfoGenerator(
                            CMSAlgorithm.ECDH_SHA256KDF, once.getPrivate(), once.getPublic(), CMSAlgorithm.AES256_WRAP)
                    .addRecipient(recipient)
                    .setProvider(BouncyCastle.PROVIDER);
        }
        AlgorithmIdentifier oaep = new JcaAlgorithmParametersConverter()
                .getAlgorithmIdentifier(
                        PKCSObjectIdentifiers.id_RSAES_OAEP,
                        new OAEPParameterSpec("SHA-256", "MGF1", MGF1ParameterSpec.SHA256, PSource.PSpecified.DEFAULT));
        return new JceKeyTransRecipientInfoGenerator(recipient, oaep).setProvider(BouncyCastle.PROVIDER);
    }

    private static byte[] nonce(byte[] binding) {
        return Arrays.copyOf(Sha256.newDigest().digest(binding), NONCE_BYTES);
    }
}
