package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Reads settings and files that OpenSSL made. Nothing here listens. */
class ListenerTest {
    @TempDir
    private static Path folder;

    @BeforeAll
    static void makeCertificates() throws Exception {
        Process shell = new ProcessBuilder("sh", "-ec", """
                        new() { name=$1; shift; openssl req -x509 -nodes -days 2 -subj /CN=$name -keyout $name.key -out $name.pem "$@"; }
                        new ca -newkey ec -pkeyopt ec_paramgen_curve:P-256
                        new ec -newkey ec -pkeyopt ec_paramgen_curve:P-384 -CA ca.pem -CAkey ca.key
                        new rsa -newkey rsa:2048 -CA ca.pem -CAkey ca.key
                        for name in ec rsa; do
                          cat $name.pem ca.pem >$name-chain.pem
                          openssl pkey -in $name.key -traditional -out $name-old.key
                        done
                        cat ca.pem ec.key ec.pem | sed 's/$/\\r/' >all-in-one.pem
                        sed '3d' ec.pem >cut.pem
                        printf 'open sesame \\r\\n' >password
                        echo wrong >wrong
                        openssl pkey -in ec.key -aes128 -passout pass:secret -out locked.key
                        openssl pkcs12 -export -in ec-chain.pem -inkey ec.key -passout 'pass:open sesame ' -out ec.p12
                        openssl pkcs12 -export -in ec-chain.pem -inkey ec.key -passout pass: -out open.p12
                        openssl pkcs12 -export -in ec.pem -nokeys -passout pass: -out keyless.p12
                        """)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(shell.getInputStream().readAllBytes(), UTF_8);
        assertThat(shell.waitFor()).as(output).isZero();
    }

    @ParameterizedTest
    @CsvSource({
        "ec-chain.pem, ec.key, , CN=ec",
        "ec-chain.pem, ec-old.key, , CN=ec",
        "rsa-chain.pem, rsa.key, , CN=rsa",
        "rsa-chain.pem, rsa-old.key, , CN=rsa",
        "all-in-one.pem, , , CN=ec",
        "ec.p12, , password, CN=ec",
        "open.p12, , , CN=ec"
    })
    void aChainIsReadWithItsOwnCertificateFirst(String certificate, String key, String password, String subject)
            throws StartFailure {
        Listener listener = read(tls(certificate, key, password), Instant.now());
        assertThat(listener.tls().orElseThrow().chain())
                .extracting(each -> each.getSubjectX500Principal().toString())
                .containsExactly(subject, "CN=ca");
        assertThat(listener.url()).isEqualTo("https://127.0.0.1:8080");
    }

    @ParameterizedTest
    @CsvSource({
        "ec.pem, ca.key, , does not belong to the certificate",
        "ec-chain.pem, ca.key, , does not belong to the certificate",
        "ec-chain.pem, rsa.key, , does not belong to the certificate",
        "rsa-chain.pem, ec-old.key, , does not belong to the certificate",
        "ec-chain.pem, , , must hold one private key",
        "ec.key, ec.pem, , holds no certificate",
        "cut.pem, ec.key, , is damaged",
        "ec.pem, locked.key, , is encrypted",
        "ec.pem, absent.key, , absent.key (No such file",
        "ec.p12, , , needs its password",
        "ec.p12, , wrong, does not open",
        "ec.p12, ec.key, password, takes no --tls-key",
        "keyless.p12, , , must hold one private key",
        "wrong, , , is neither PEM nor PKCS#12",
        ", ec.key, , but no certificate"
    })
    void aWrongFileIsNamedWithItsFault(String certificate, String key, String password, String words) {
        assertThatThrownBy(() -> read(tls(certificate, key, password), Instant.now()))
                .isInstanceOf(StartFailure.class)
                .hasMessageContaining(words);
    }

    @Test
    void underTlsPayaraFindsTheServerAtItsFirstListenersPort() throws StartFailure {
        String first = "configs.config.server-config.network-config.network-listeners.network-listener.http-listener.";

        assertThat(read(tls("ec-chain.pem", "ec.key", null), Instant.now()).configuration(8080))
                .containsEntry(first + "enabled", "false")
                .containsEntry(first + "address", "127.0.0.1")
                .containsEntry(first + "port", "8080");
    }

    @Test
    void aCertificateOutsideItsDatesIsRefused() {
        Map<String, String> settings = tls("ec-chain.pem", "ec.key", null);
        assertThatThrownBy(() -> read(settings, Instant.now().plus(Duration.ofDays(3))))
                .hasMessageContaining("expired at");
        assertThatThrownBy(() -> read(settings, Instant.EPOCH)).hasMessageContaining("is not valid until");
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.0.0.0", "::", "[::]", "192.0.2.1", " 2001:db8::1 "})
    void offLoopbackPasswordsNeedTlsOrAProxy(String address) throws StartFailure {
        assertThatThrownBy(() -> read(Map.of("WAYBILL_BIND", address, "WAYBILL_BEHIND_PROXY", "No"), Instant.now()))
                .hasMessageContainingAll("clear text", "--tls-certificate", "--behind-proxy");

        Listener proxied = read(Map.of("WAYBILL_BIND", address, "WAYBILL_BEHIND_PROXY", "TRUE"), Instant.now());
        assertThat(proxied.configuration(8080))
                .containsEntry(
                        "configs.config.server-config.network-config.protocols.protocol.http-listener.http.scheme",
                        "https");
    }

    @ParameterizedTest
    @CsvSource({"'', http://127.0.0.1:8080", "127.0.0.2, http://127.0.0.2:8080", "::1, http://[0:0:0:0:0:0:0:1]:8080"})
    void loopbackNeedsNeither(String address, String url) throws StartFailure {
        assertThat(read(Map.of("WAYBILL_BIND", address), Instant.now()).url()).isEqualTo(url);
    }

    @ParameterizedTest
    @ValueSource(strings = {"0.0.0.0:8443", "8443", "127.1", "*", "https://localhost", "localhost:80"})
    void whatIsNoAddressIsNamed(String address) {
        assertThatThrownBy(() -> read(Map.of("WAYBILL_BIND", address), Instant.now()))
                .hasMessageContainingAll("WAYBILL_BIND", "with no port", address);
    }

    private static Map<String, String> tls(String certificate, String key, String password) {
        return Map.of(
                "WAYBILL_BIND", "0.0.0.0",
                "WAYBILL_TLS_CERTIFICATE", path(certificate),
                "WAYBILL_TLS_KEY", path(key),
                "WAYBILL_TLS_PASSWORD_FILE", path(password));
    }

    private static String path(String name) {
        return name == null ? "" : folder.resolve(name).toString();
    }

    private static Listener read(Map<String, String> environment, Instant now) throws StartFailure {
        return Listener.read(new SettingSources(new Properties(), environment), 8080, now);
    }
}
