package dev.waybill.cli.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.waybill.api.QueueSettings;
import dev.waybill.jms.WaybillConnectionFactory;
import dev.waybill.store.postgres.testing.TestDatabase;
import dev.waybill.store.postgres.testing.TestServer;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

/** Every later build must open what an earlier one stored. Each folder of {@link Sample#FOLDER} has one of each format. */
@ParameterizedClass
@MethodSource("samples")
class StoredSamplesTest extends DataFolderFixture {
    @Parameter
    Path sample;

    static List<Path> samples() throws IOException {
        try (Stream<Path> all = Files.list(Sample.FOLDER)) {
            return all.sorted().toList();
        }
    }

    @Test
    void theFileStoreWithItsKeysAndTrailAsAKillLeftThem() throws IOException {
        unzip("killed-data-folder.zip", data);

        run("inspect").expect(0);
        try (var factory = open()) {
            Sample.assertWhole(factory);
        }
    }

    @Test
    void theBackup() throws IOException {
        unzip("backup-keys.zip", data.resolve("keys"));

        run("restore", sample.resolve("store.backup")).expect(0);

        try (var factory = open()) {
            Sample.assertWhole(factory);
        }
    }

    @Test
    void thePostgreSqlSchema() throws Exception {
        unzip("postgresql-keys.zip", data);
        System.setProperty("waybill.data", data.toString());
        try (TestDatabase database = TestServer.shared().newEmptyDatabase()) {
            DatabaseFixture.tool(
                    database,
                    "pg_restore",
                    "--single-transaction",
                    sample.resolve("postgresql.dump").toString());
            environment.put("WAYBILL_URL", database.url());

            run("restore", "--database").expect(0);

            try (var node = new WaybillConnectionFactory(database.url())) {
                Sample.assertWhole(node);
            }
        } finally {
            System.clearProperty("waybill.data");
        }
    }

    @Test
    void theAuditExport() {
        assertThat(run("audit", "verify", sample.resolve("audit.jsonl"))
                        .expect(0)
                        .out())
                .contains("Intact");
    }

    @Test
    void theMessageExportAndNoNewerOne() throws Exception {
        try (var factory = open()) {
            factory.waybill().declareQueue("orders", QueueSettings.defaults());
        }
        String lines = Files.readString(sample.resolve("orders.jsonl"));
        Path newer =
                Files.writeString(root.resolve("newer.jsonl"), lines.replaceAll("\"format\":\\d+", "\"format\":99"));

        assertThat(run("import", "orders", newer).err()).contains("format");
        run("import", "orders", sample.resolve("orders.jsonl")).expect(0);

        try (var factory = open()) {
            assertThat(factory.waybill().browse("orders", true))
                    .map(message -> tuple(message.getBody(String.class), message.getObjectProperty("count")))
                    .containsExactlyInAnyOrder(tuple("first", 2), tuple("second", null));
        }
    }

    private void unzip(String name, Path folder) throws IOException {
        try (var zip = new ZipInputStream(Files.newInputStream(sample.resolve(name)))) {
            for (ZipEntry entry; (entry = zip.getNextEntry()) != null; ) {
                Files.createDirectories(folder.resolve(entry.getName()).getParent());
                Files.copy(zip, folder.resolve(entry.getName()));
            }
        }
    }
}
