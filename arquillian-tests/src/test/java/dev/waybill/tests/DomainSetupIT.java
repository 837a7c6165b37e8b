package dev.waybill.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.tests.support.PayaraDomain;
import java.io.IOException;
import java.net.InetAddress;
import java.net.UnknownHostException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.stream.Stream;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.w3c.dom.Document;

/** What {@code waybill-domain setup} and {@code undo} do to the files of Payara's stock domain, which is never started. */
class DomainSetupIT {
    private PayaraDomain domain;
    private Path xml;

    @BeforeEach
    void copyTheStockConfiguration() throws IOException {
        domain = PayaraDomain.configurationOnly();
        xml = domain.folder().resolve("config/domain.xml");
        edit(
                "<transaction-service tx-log-dir=\"${com.sun.aas.instanceRoot}/logs\" />",
                "<transaction-service tx-log-dir=\"/var/tx\" retry-timeout-in-seconds=\"90\">"
                        + "<property name=\"xa-servername\" value=\"theirs\"/></transaction-service>");
        edit("<system-applications />", "<system-applications /><applications/>");
    }

    @Test
    void itShowsItsChangesCanBeRerunAndIsUndone() throws Exception {
        String original = Files.readString(xml);
        Document before = parse();

        String preview = domain.script("setup", "--dry-run", "--default-jms").awaitSuccess();
        assertThat(preview)
                .contains(
                        "automatic-recovery from (unset) to true",
                        "retry-timeout-in-seconds from 90 to -60",
                        "thread-pool-1.min-thread-pool-size from (unset) to 200",
                        "as the adapter waybill");
        assertThat(xml).hasContent(original);
        assertThat(domain.folder().resolve("waybill")).doesNotExist();

        String done = domain.script("setup", "--default-jms").awaitSuccess();
        assertThat(done.lines().filter(line -> line.startsWith("  ")))
                .containsExactlyElementsOf(
                        preview.lines().filter(line -> line.startsWith("  ")).toList());
        assertThat(xml).content().contains("tx-log-dir=\"/var/tx\"", "value=\"theirs\"");
        assertThat(Files.getPosixFilePermissions(domain.data()))
                .isEqualTo(PosixFilePermissions.fromString("rwx------"));
        assertThat(domain.script("setup").awaitSuccess()).contains("Nothing to change");
        assertThat(domain.script("setup", "--data", "/elsewhere").awaitFailure())
                .contains("keeps its store in " + domain.data());

        edit("</resources>", "<admin-object-resource jndi-name=\"jms/Orders\" res-adapter=\"waybill\"/></resources>");
        assertThat(domain.script("undo", "--skip-recovery").awaitFailure())
                .contains("still use the adapter", "jms/Orders");
        edit("<admin-object-resource jndi-name=\"jms/Orders\" res-adapter=\"waybill\"/>", "");
        domain.script("undo", "--skip-recovery").awaitSuccess();
        assertThat(parse().isEqualNode(before)).as(Files.readString(xml)).isTrue();
        assertThat(domain.folder().resolve("waybill")).doesNotExist();
        assertThat(domain.data()).exists();
        assertThat(domain.script("undo").awaitSuccess()).contains("Nothing to change");
    }

    @Test
    void theHostsNameIsPinnedUntilTheUndo() throws Exception {
        edit("<property name=\"xa-servername\" value=\"theirs\"/>", "");
        Document before = parse();

        domain.script("setup").awaitSuccess();
        assertThat(xml).content().contains("name=\"xa-servername\" value=\"" + hostName() + "\"");

        domain.script("undo", "--skip-recovery").awaitSuccess();
        assertThat(parse().isEqualNode(before)).as(Files.readString(xml)).isTrue();
    }

    @Test
    void domainsOnOneHostGetDifferentNamesUnlessTheyHaveLoggedTransactions() throws IOException {
        PayaraDomain used = PayaraDomain.configurationOnly();
        Files.createFile(
                Files.createDirectories(used.folder().resolve("logs/server/tx")).resolve("control"));

        assertThat(Stream.of(used, PayaraDomain.configurationOnly(), PayaraDomain.configurationOnly()))
                .map(one -> one.script("setup").awaitSuccess().replaceFirst("(?s).*xa-servername=(\\S+).*", "$1"))
                .startsWith(hostName())
                .doesNotHaveDuplicates();
    }

    @Test
    void theFirstReleasesEndlessDelayDoesNotComeBackWithAnUndo() throws IOException {
        Files.writeString(xml.resolveSibling("asadmin-port"), domain.adminPort() + "\n");
        edit(
                "</transaction-service>",
                "<property name=\"recover-txn-delay\" value=\"2147483647\"/></transaction-service>");

        domain.script("setup").awaitSuccess();
        domain.script("undo", "--skip-recovery").awaitSuccess();

        assertThat(xml).content().doesNotContain("recover-txn-delay");
    }

    @Test
    void aDomainThatLogsToADatabaseIsRefusedUnchanged() throws IOException {
        edit(
                "</transaction-service>",
                "<property name=\"db-logging-resource\" value=\"jdbc/log\"/></transaction-service>");
        String original = Files.readString(xml);

        assertThat(domain.script("setup").awaitFailure()).contains("db-logging-resource");

        assertThat(xml).hasContent(original);
    }

    private void edit(String text, String replacement) throws IOException {
        assertThat(xml).content().contains(text);
        Files.writeString(xml, Files.readString(xml).replace(text, replacement));
    }

    private static String hostName() {
        try {
            return InetAddress.getLocalHost().getHostName();
        } catch (UnknownHostException e) {
            return "UnknownHost";
        }
    }

    private Document parse() throws Exception {
        return DocumentBuilderFactory.newInstance().newDocumentBuilder().parse(xml.toFile());
    }
}
