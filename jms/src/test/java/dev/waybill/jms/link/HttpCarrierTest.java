package dev.waybill.jms.link;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.waybill.security.keys.Certificates;
import java.io.IOException;
import java.io.InputStream;
import java.math.BigInteger;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.URI;
import java.security.KeyPair;
import java.security.KeyPairGenerator;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.X509Certificate;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Date;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import javax.net.ssl.KeyManagerFactory;
import javax.net.ssl.SSLContext;
import org.bouncycastle.asn1.x500.X500Name;
import org.bouncycastle.asn1.x509.Extension;
import org.bouncycastle.asn1.x509.GeneralName;
import org.bouncycastle.asn1.x509.GeneralNames;
import org.bouncycastle.cert.jcajce.JcaX509v3CertificateBuilder;
import org.bouncycastle.operator.jcajce.JcaContentSignerBuilder;
import org.junit.jupiter.api.Test;

class HttpCarrierTest {
    @Test
    void anUploadThatATlsPeerHasStoppedReadingCanBeEnded() throws Exception {
        KeyPair key = KeyPairGenerator.getInstance("EC").generateKeyPair();
        X509Certificate certificate = forLoopback(key);
        var carrier = new HttpCarrier();
        try (ServerSocket listener = serving(key, certificate)
                .getServerSocketFactory()
                .createServerSocket(0, 1, InetAddress.getByAddress(new byte[] {127, 0, 0, 1}))) {
            var upload = new FutureTask<>(() -> carrier.post(
                    URI.create("https://127.0.0.1:" + listener.getLocalPort()),
                    Certificates.pem(certificate),
                    Collections.nCopies(256, new byte[1 << 20]),
                    InputStream::read));
            var uploader = new Thread(upload);
            uploader.start();
            try (Socket frozen = listener.accept()) {
                assertThat(frozen.getInputStream().read()).isEqualTo('P');
                // Time for the socket's buffers to fill.
                await().pollDelay(Duration.ofMillis(700)).until(uploader::isAlive);

                CompletableFuture.runAsync(carrier::close).get(20, TimeUnit.SECONDS);

                assertThatThrownBy(() -> upload.get(20, TimeUnit.SECONDS)).hasCauseInstanceOf(IOException.class);
            }
        }
    }

    private static X509Certificate forLoopback(KeyPair key) throws Exception {
        var name = new X500Name("CN=frozen");
        Instant now = Instant.now();
        return Certificates.parse(new JcaX509v3CertificateBuilder(
                        name,
                        BigInteger.ONE,
                        Date.from(now.minusSeconds(60)),
                        Date.from(now.plusSeconds(3600)),
                        name,
                        key.getPublic())
                .addExtension(
                        Extension.subjectAlternativeName,
                        false,
                        new GeneralNames(new GeneralName(GeneralName.iPAddress, "127.0.0.1")))
                .build(new JcaContentSignerBuilder("SHA256withECDSA").build(key.getPrivate()))
                .getEncoded());
    }

    private static SSLContext serving(KeyPair key, X509Certificate certificate) throws Exception {
        char[] none = {};
        KeyStore store = KeyStore.getInstance("JKS");
        store.load(null, null);
        store.setKeyEntry("own", key.getPrivate(), none, new Certificate[] {certificate});
        var keys = KeyManagerFactory.getInstance("SunX509");
        keys.init(store, none);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(keys.getKeyManagers(), null, null);
        return context;
    }
}
