package dev.waybill.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Waybill;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Right;
import dev.waybill.jms.WaybillConnectionFactory;
import dev.waybill.tests.samples.Archivist;
import dev.waybill.tests.support.WaybillServe;
import dev.waybill.tests.support.Workspace;
import jakarta.jms.JMSContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.rocksdb.RocksDB;

/** An application brings older versions of Waybill's libraries. It gets its own, and the store keeps Waybill's. */
@Tag("slow")
@Tag(WaybillServe.ALSO_ON_MICRO_7)
class OwnLibrariesIT {
    private static final String RIPEMD160_OF_ABC = "8eb208f7e05d987a9b044a8e98c6b087f15a0bfc";

    @Test
    void anMdbUsesItsOwnRocksDbAndBouncyCastleBesideTheRunningStore() throws IOException {
        Path archive = Workspace.newFolder("own-rocksdb");
        WebArchive war = ShrinkWrap.create(WebArchive.class, "archive.war")
                .addClass(Archivist.class)
                .addAsLibraries(
                        Workspace.download("rocksdbjni.jar").toFile(),
                        Workspace.download("bcprov-jdk18on.jar").toFile());
        WaybillServe server =
                WaybillServe.with("--deploy", Workspace.export(war).toString());
        String store = "waybill:file:" + server.data().resolve("store");
        try (var factory = new WaybillConnectionFactory(store);
                JMSContext jms = factory.createContext()) {
            jms.createProducer().setProperty("folder", archive.toString()).send(jms.createQueue("in"), "abc");
            Waybill.of(factory).acls().add("in", AclEntry.allowing("app:archive", Right.RECEIVE));
        }

        try (server) {
            server.started().command().awaitOutput("archived");
        }

        assertThat(writerOf(archive)).isEqualTo("9.8.4");
        assertThat(writerOf(server.data().resolve("store")))
                .isEqualTo(RocksDB.rocksdbVersion().toString())
                .isNotEqualTo("9.8.4");
        try (var factory = new WaybillConnectionFactory(store);
                JMSContext jms = factory.createContext()) {
            assertThat(jms.createConsumer(jms.createQueue("out")).receiveBodyNoWait(String.class))
                    .contains("RocksDB 9.8.4,", "v1.78.1,", RIPEMD160_OF_ABC);
            assertThat(jms.createConsumer(jms.createQueue("in")).receiveNoWait())
                    .isNull();
        }
    }

    /** The version of RocksDB that last opened a database, which it notes in its newest file of options. */
    private static String writerOf(Path database) throws IOException {
        try (Stream<Path> files = Files.walk(database)) {
            Path options = files.filter(file -> file.getFileName().toString().startsWith("OPTIONS-"))
                    .max(Path::compareTo)
                    .orElseThrow();
            return Files.readString(options).replaceFirst("(?s).*rocksdb_version=(\\S+).*", "$1");
        }
    }
}
