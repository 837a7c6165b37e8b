package dev.waybill.cli.admin;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfSystemProperty;

/** Adds a sample of today's formats: {@code mvn -pl cli -am test -Dtest=SampleMaker -Dsample=NAME}. */
@EnabledIfSystemProperty(named = "sample", matches = ".+")
class SampleMaker extends DatabaseFixture {
    @Test
    void make() throws Exception {
        Path sample = Files.createDirectories(Sample.FOLDER.resolve(System.getProperty("sample")));
        try (var node = openNode()) {
            Sample.fill(node);
        }
        tool(database, "pg_dump", "--format=custom", "--no-owner", "--file=" + sample.resolve("postgresql.dump"));
        zip(data, sample.resolve("postgresql-keys.zip"));

        data = root.resolve("file");
        environment.remove("WAYBILL_URL");
        environment.put("WAYBILL_DATA", data.toString());
        try (var factory = open()) {
            Sample.fill(factory);
            zip(data, sample.resolve("killed-data-folder.zip"));
        }
        run("export", "orders", sample.resolve("orders.jsonl")).expect(0);
        run("audit", "export", sample.resolve("audit.jsonl")).expect(0);
        run("backup", sample.resolve("store.backup")).expect(0);
        zip(data.resolve("keys"), sample.resolve("backup-keys.zip"));
    }

    private static void zip(Path folder, Path file) throws IOException {
        try (var out = new ZipOutputStream(Files.newOutputStream(file, StandardOpenOption.CREATE_NEW));
                Stream<Path> all = Files.walk(folder)) {
            for (Path one : all.filter(Files::isRegularFile).toList()) {
                if (!one.toString().matches(".*(\\.lock|LOCK|LOG|BALLAST)")) {
                    out.putNextEntry(new ZipEntry(folder.relativize(one).toString()));
                    Files.copy(one, out);
                }
            }
        }
    }
}
