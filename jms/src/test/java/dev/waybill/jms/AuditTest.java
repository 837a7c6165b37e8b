package dev.waybill.jms;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.LeaseConsumer;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.AuditQuery;
import dev.waybill.api.admin.AuditRecord;
import jakarta.jms.JMSContext;
import jakarta.jms.Message;
import java.io.ByteArrayOutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AuditTest extends EmbeddedTestBase {
    @TempDir
    Path desk;

    @BeforeEach
    void auditOrders() {
        Waybill.of(factory).declareQueue("orders", QueueSettings.defaults().withAudit(true));
    }

    @ParameterizedTest
    @ValueSource(
            ints = {
                JMSContext.AUTO_ACKNOWLEDGE,
                JMSContext.DUPS_OK_ACKNOWLEDGE,
                JMSContext.CLIENT_ACKNOWLEDGE,
                JMSContext.SESSION_TRANSACTED
            })
    void everyKindOfSessionRecordsItsReceive(int mode) throws Exception {
        send(ORDERS, "a");
        try (JMSContext context = factory.createContext(mode)) {
            Message message = context.createConsumer(ORDERS).receiveNoWait();
            message.acknowledge();
            if (context.getTransacted()) {
                context.commit();
            }

            assertThat(details("send")).containsExactly(message.getJMSMessageID());
            assertThat(details("receive")).containsExactly(message.getJMSMessageID());
        }
    }

    @Test
    void aLeaseIsAReceiveOnlyOnceItIsAcknowledgedAndATrialSendIsNoSend() throws Exception {
        Waybill.of(factory).checkSend(ORDERS);
        send(ORDERS, "a");
        try (LeaseConsumer consumer = Waybill.of(factory).consume("orders", null)) {
            consumer.receive(Duration.ZERO).orElseThrow().putBack();
            assertThat(details("receive")).isEmpty();
            assertThat(details("return")).hasSize(1);

            consumer.receive(Duration.ZERO).orElseThrow().acknowledge();
        }

        assertThat(details("receive")).hasSize(1).isEqualTo(details("send"));
    }

    @Test
    void theManualsScriptChecksAnExportWithOpenSslAlone() throws Exception {
        Waybill.of(factory).declareQueue("Zürich", QueueSettings.defaults());
        send(ORDERS, "a");
        var out = new ByteArrayOutputStream();
        Waybill.of(factory).audit().export(0, out);
        String export = out.toString(UTF_8);

        assertThat(runScript(export)).startsWith("0 ").contains("Fingerprint=");
        assertThat(runScript(export.replace("Zürich", "Zurich")))
                .startsWith("1 ")
                .contains("Fault at record 3");
        assertThat(runScript(export.substring(0, export.indexOf("{\"sequence\":5"))))
                .contains("Not the signed end");
        assertThat(runScript(export.replace("\"exportFrom\":1", "\"exportFrom\":2")))
                .doesNotStartWith("0 ")
                .containsIgnoringCase("verification failure");
    }

    /** Returns the exit status, a space and the output. */
    private String runScript(String export) throws Exception {
        String manual = Files.readString(Path.of("../docs/audit.md"));
        int start = manual.indexOf("```sh\n") + "```sh\n".length();
        Files.writeString(desk.resolve("audit.jsonl"), export);
        Process process = new ProcessBuilder("sh", "-c", manual.substring(start, manual.indexOf("```", start)))
                .directory(desk.toFile())
                .redirectErrorStream(true)
                .start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        return process.waitFor() + " " + output;
    }

    private List<String> details(String action) {
        return Waybill.of(factory).audit().search(AuditQuery.all().withAction(action)).records().stream()
                .map(AuditRecord::detail)
                .toList();
    }
}
