package dev.waybill.engine.protection;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.Message;
import dev.waybill.security.cms.CmsVerifier;
import dev.waybill.security.keys.Certificates;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.Base64;
import java.util.HexFormat;
import java.util.Map;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** Holds the code to the test vector that the manual publishes. */
class SignedBytesTest {
    private static final SignedBytes VECTOR = new SignedBytes(
            "00000000-0000-4000-8000-000000000000",
            new Message(
                    "ID:1",
                    Address.queue("orders"),
                    1_700_000_000_000L,
                    1_700_000_000_000L,
                    0,
                    4,
                    true,
                    "c-7",
                    Address.queue("answers"),
                    null,
                    Map.of("member", "M1001", "amount", 100),
                    new Body(Body.Type.TEXT, "Café".getBytes(UTF_8))));

    @Test
    void theManualsBytesAndSignatureAreThoseOfItsMessage() throws IOException {
        String manual = Files.readString(Path.of("../docs/message-formats.md"));
        byte[] content =
                HexFormat.of().parseHex(between(manual, "```text", "```").replaceAll("#.*|\\s", ""));
        var base64 = Base64.getMimeDecoder();
        var verifier = new CmsVerifier(
                Certificates.parse(base64.decode(between(manual, "-----BEGIN CERTIFICATE-----", "-----END"))));

        assertThat(VECTOR.whole()).isEqualTo(content);
        assertThat(verifier.verify(base64.decode(between(manual, "-----BEGIN CMS-----", "-----END")), VECTOR.parts()))
                .isEqualTo(CmsVerifier.Verdict.VALID);
    }

    @Test
    void onlyCanonicalBytesParse() {
        byte[] whole = VECTOR.whole();
        for (int length = 0; length < whole.length; length++) {
            assertThat(SignedBytes.parse(Arrays.copyOf(whole, length))).isNull();
        }
        var random = new Random(1);
        int accepted = 0;
        for (int i = 0; i < 5000; i++) {
            byte[] edited = whole.clone();
            edited[random.nextInt(edited.length)] = (byte) random.nextInt();
            SignedBytes parsed = SignedBytes.parse(edited);
            if (parsed != null) {
                assertThat(parsed.whole()).isEqualTo(edited);
                accepted++;
            }
        }
        assertThat(accepted).isBetween(1, 4999);
    }

    private static String between(String text, String start, String end) {
        int from = text.indexOf(start) + start.length();
        return text.substring(from, text.indexOf(end, from));
    }
}
