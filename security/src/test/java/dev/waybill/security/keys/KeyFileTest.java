package dev.waybill.security.keys;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.security.cms.CmsSigner;
import dev.waybill.security.cms.CmsVerifier;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.time.Duration;
import java.time.Instant;
import javax.crypto.SecretKey;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class KeyFileTest {
    @TempDir
    Path temp;

    private KeyFile open(Path passwordFile) {
        return new KeyFile(temp.resolve("keys"), passwordFile);
    }

    @Test
    void readingMakesNothing() {
        assertThat(open(null).names()).isEmpty();
        assertThat(open(null).secret("absent")).isNull();
        assertThat(temp).isEmptyDirectory();
    }

    @Test
    void keysLastAndOnlyTheOwnerCanReadThem() throws IOException {
        SecretKey secret = Secrets.generate();
        CertifiedKey key =
                Authority.issue(Authority.create("ca", Instant.now()), "#app:a,b", Instant.now(), Duration.ofDays(1));
        KeyFile one = open(null);
        one.add("secret", secret);
        open(null).add("signer", key);
        one.add("third", Secrets.generate());

        KeyFile file = open(null);
        assertThat(file.names()).containsExactlyInAnyOrder("secret", "signer", "third");
        assertThat(file.secret("secret")).isEqualTo(secret);
        byte[] signature = new CmsSigner(file.certifiedKey("signer")).sign(new byte[] {1}, new byte[] {2});
        var verifier = new CmsVerifier(key.certificate());
        assertThat(verifier.verify(signature, new byte[] {1, 2})).isEqualTo(CmsVerifier.Verdict.VALID);
        assertThat(verifier.verify(signature, new byte[] {1, 3})).isEqualTo(CmsVerifier.Verdict.ALTERED);
        assertThat(Files.getPosixFilePermissions(file.path())).isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(Files.getPosixFilePermissions(file.folder()))
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));
    }

    @Test
    void aPasswordThatIsSetLaterLocksTheKeysThatWereThere() throws IOException {
        SecretKey secret = Secrets.generate();
        open(null).add("secret", secret);
        open(Files.writeString(temp.resolve("password"), "pässword one\r\n")).checkPassword();

        assertThat(open(Files.writeString(temp.resolve("same"), "pässword one")).secret("secret"))
                .isEqualTo(secret);
        assertThat(open(null).names()).containsExactly("secret");
        for (Path wrong : new Path[] {null, Files.writeString(temp.resolve("other"), "another")}) {
            assertThatThrownBy(() -> open(wrong).secret("secret")).hasMessageContaining("WAYBILL_KEYS_PASSWORD_FILE");
            assertThatThrownBy(() -> open(wrong).add("new", secret)).hasMessageContaining("WAYBILL_KEYS_PASSWORD_FILE");
        }
    }

    @Test
    void aDamagedFileIsNotBlamedOnThePasswordAlone() throws IOException {
        open(null).add("secret", Secrets.generate());
        byte[] bytes = Files.readAllBytes(open(null).path());
        // The file ends with the checksum's salt and its count of rounds.
        bytes[bytes.length - 10]++;
        Files.write(open(null).path(), bytes);

        assertThatThrownBy(() -> open(null).secret("secret")).hasMessageContaining("the file is damaged");
    }

    @Test
    void anInterruptedThreadStillWritesItsKey() {
        Thread.currentThread().interrupt();
        open(null).add("secret", Secrets.generate());
        assertThat(Thread.interrupted()).isTrue();
        assertThat(open(null).names()).containsExactly("secret");
    }

    @Test
    void aMasterKeyHasOneNameHoweverItIsWritten() throws IOException {
        Path hex = Files.writeString(temp.resolve("hex"), "\uFEFF " + "FF".repeat(32) + "\r\n\r\n");
        Path base64 = Files.writeString(temp.resolve("base64"), "/".repeat(42) + "8=");
        assertThat(MasterKeyFile.read(hex)).hasSize(1).isEqualTo(MasterKeyFile.read(base64));
        assertThatThrownBy(() -> MasterKeyFile.read(Files.writeString(hex, "hunter2")))
                .hasMessageContaining("Line 1")
                .hasMessageNotContaining("hunter2");
    }
}
