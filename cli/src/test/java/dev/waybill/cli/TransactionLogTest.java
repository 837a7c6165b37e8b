package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class TransactionLogTest {
    private static final String STORE = "waybill:file:/queues";

    @TempDir
    Path folder;

    private Path extent;
    private String serverName;

    @BeforeEach
    void runOnceAndCrash() throws Exception {
        TransactionLog first = TransactionLog.open(folder, STORE + "?password=secret");
        first.recovered(STORE + "?password=secret");
        serverName = first.serverName();
        extent = Files.createDirectories(folder.resolve("server/tx")).resolve("extent.001");
        Files.writeString(extent, "decisions");
    }

    @Test
    void theServerKeepsItsName() throws Exception {
        assertThat(TransactionLog.open(folder, STORE).serverName()).isEqualTo(serverName);
    }

    @Test
    void aStartThatFailsPutsTheLogBack() throws Exception {
        TransactionLog log = TransactionLog.open(folder, STORE);
        Files.writeString(extent, "forgotten");

        log.restore();

        assertThat(extent).hasContent("decisions");
    }

    @Test
    void aStartThatIsKilledBeforeRecoveryEndsLosesNothing() throws Exception {
        for (int start = 0; start < 3; start++) {
            TransactionLog.open(folder, STORE);
            assertThat(extent).hasContent("decisions");
            Files.writeString(extent, "forgotten");
        }
    }

    @Test
    void onceRecoveredTheOldLogNeverReturns() throws Exception {
        TransactionLog log = TransactionLog.open(folder, STORE);
        log.recovered(STORE);
        Files.writeString(extent, "new decisions");

        log.restore();
        TransactionLog.open(folder, STORE);

        assertThat(extent).hasContent("new decisions");
    }

    @Test
    void anotherStoreIsRefusedAndNoPasswordIsKept() {
        assertThatThrownBy(() -> TransactionLog.open(folder, "waybill:file:/queus"))
                .hasMessageContainingAll(STORE, "/queus");
        assertThat(folder.resolve("identity.properties")).content().doesNotContain("secret");
    }

    @Test
    void aLogWithoutItsNameIsRefused() throws IOException {
        Files.delete(folder.resolve("identity.properties"));

        assertThatThrownBy(() -> TransactionLog.open(folder, STORE)).hasMessageContaining("identity.properties");
    }

    @Test
    void aNewerFormatIsRefused() throws IOException {
        Files.writeString(folder.resolve("identity.properties"), "format=2\nserver-name=x\n");

        assertThatThrownBy(() -> TransactionLog.open(folder, STORE)).hasMessageContaining("newer Waybill");
    }
}
