package dev.waybill.cli.admin;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.AuditQuery;
import dev.waybill.api.admin.AuditRecord;
import dev.waybill.api.admin.AuditVerification;
import dev.waybill.api.admin.Right;
import dev.waybill.api.operate.InDoubt;
import dev.waybill.api.operate.Operator;
import dev.waybill.cli.Folders;
import dev.waybill.engine.TestXid;
import dev.waybill.jms.WaybillConnectionFactory;
import dev.waybill.security.backup.BackupFile;
import dev.waybill.security.keys.KeyFile;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.XAJMSContext;
import java.io.FileOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** {@code backup}, {@code restore} and {@code inspect} with no server. */
class BackupCommandsTest extends DataFolderFixture {
    private static final char[] PASSWORD = "correct horse battery".toCharArray();

    private Path file;

    @BeforeEach
    void prepare() {
        file = root.resolve("last night.backup");
        try (var factory = open();
                JMSContext jms = factory.createContext()) {
            factory.waybill().declareQueue("orders", QueueSettings.defaults().withEncryption(true));
            jms.createProducer().send(jms.createQueue("orders"), "first");
        }
    }

    @Test
    void aBackupUnderLoadHasEveryMessageThatWasAcknowledgedAndNotYetConsumed() throws Exception {
        Set<String> acknowledged = ConcurrentHashMap.newKeySet();
        Set<String> handedOut = ConcurrentHashMap.newKeySet();
        Set<String> consumed = ConcurrentHashMap.newKeySet();
        var stop = new AtomicBoolean();
        Map<Path, List<Set<String>>> mustAndMustNot = new LinkedHashMap<>();
        ExecutorService threads = Executors.newCachedThreadPool();
        try (var factory = open()) {
            var progress = new Semaphore(0);
            List<Future<?>> load = new ArrayList<>();
            for (int sender = 0; sender < 3; sender++) {
                load.add(threads.submit(() -> {
                    try (JMSContext jms = factory.createContext()) {
                        while (!stop.get()) {
                            String text = UUID.randomUUID().toString();
                            jms.createProducer()
                                    .setProperty("padding", "x".repeat(4000))
                                    .send(jms.createQueue("orders"), text);
                            acknowledged.add(text);
                        }
                    }
                }));
            }
            load.add(threads.submit(() -> {
                try (JMSContext jms = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
                    JMSConsumer consumer = jms.createConsumer(jms.createQueue("orders"));
                    while (!stop.get()) {
                        // It stays behind, so that every backup has messages to lose.
                        String text =
                                acknowledged.size() > 2 * handedOut.size() ? consumer.receiveBody(String.class) : null;
                        if (text == null) {
                            LockSupport.parkNanos(100_000);
                        } else {
                            handedOut.add(text);
                            jms.commit();
                            consumed.add(text);
                            progress.release();
                        }
                    }
                }
            }));
            try {
                for (int round = 0; round < 3; round++) {
                    progress.drainPermits();
                    assertThat(progress.tryAcquire(100, 2, TimeUnit.MINUTES)).isTrue();
                    Set<String> must = new HashSet<>(acknowledged);
                    Set<String> mustNot = new HashSet<>(consumed);
                    Path backup = root.resolve(round + ".backup");
                    // The manifest comes after the snapshot is taken, so later receives excuse nothing.
                    try (var out = new FileOutputStream(backup.toFile()) {
                        @Override
                        public void write(byte[] bytes, int offset, int length) throws IOException {
                            if (mustAndMustNot.putIfAbsent(backup, List.of(must, mustNot)) == null) {
                                must.removeAll(handedOut);
                            }
                            super.write(bytes, offset, length);
                        }
                    }) {
                        factory.waybill().backUp(out);
                    }
                }
            } finally {
                stop.set(true);
                for (Future<?> thread : load) {
                    thread.get();
                }
                threads.shutdown();
            }
        }
        assertThat(mustAndMustNot).hasSize(3);
        for (Path backup : mustAndMustNot.keySet()) {
            List<Set<String>> expected = mustAndMustNot.get(backup);
            loseTheStore();
            assertThat(run("restore", backup).exit()).isZero();
            assertThat(run("inspect").out()).startsWith("Sound");
            List<String> restored = texts();
            assertThat(expected.get(0)).isNotEmpty();
            assertThat(new HashSet<>(restored).containsAll(expected.get(0))).isTrue();
            assertThat(Collections.disjoint(expected.get(1), restored)).isTrue();
            assertThat(restored).doesNotHaveDuplicates();
        }
    }

    @Test
    void aStoreThatHasLostItsListOfTablesIsSalvagedWithItsBranchAndTrail() throws Exception {
        try (var factory = open();
                XAJMSContext jms = factory.createXAContext()) {
            new TestXid(1).prepare(jms.getXAResource(), () -> {
                jms.createConsumer(jms.createQueue("orders")).receiveNoWait();
                jms.createProducer().send(jms.createQueue("orders"), "in doubt");
            });
        }
        Path store = data.resolve("store");
        try (var lists = Files.newDirectoryStream(store.resolve("db"), "MANIFEST-*")) {
            Files.delete(lists.iterator().next());
        }
        Path rescued = root.resolve("rescued");

        var salvage = run("inspect", "--salvage", rescued);
        assertThat(salvage.exit()).isEqualTo(9);
        assertThat(salvage.out())
                .contains("MANIFEST", "Sound", "In doubt", "Only an operator")
                .doesNotContain("Missing");
        assertThat(run("inspect", "--salvage", rescued).err()).contains("holds a store");

        Files.move(store, root.resolve("damaged"));
        Files.move(rescued, store);
        try (var factory = open()) {
            var operator = factory.waybill().operator();
            operator.resolve(operator.inDoubt().get(0).id(), true);
            assertThat(factory.waybill().browse("orders", true))
                    .extracting(message -> message.getBody(String.class))
                    .containsExactly("in doubt");
            assertThat(factory.waybill().audit().verify(List.of()).problems()).isEmpty();
        }
    }

    @Test
    void usersAclsAndTheTrailComeBackAndTheTrailSaysSo() throws IOException {
        try (var factory = open()) {
            factory.waybill().users().create("alice", Set.of(), PASSWORD);
            factory.waybill().acls().add("orders", AclEntry.allowing("alice", Right.SEND));
        }
        assertThat(run("backup", file).out())
                .contains("master-", "keys folder", "databases", "transaction log", "Express");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(file)))
                .isEqualTo("rw-------");
        String later;
        try (var factory = open()) {
            factory.waybill().acls().remove("orders", "alice", Set.of(Right.SEND));
            later = factory.waybill().audit().checkpoint().json();
        }
        loseTheStore();
        Map<Path, Integer> keys = contents(data.resolve("keys"));
        assertThat(run("restore", file).exit()).isZero();
        assertThat(contents(data.resolve("keys"))).isEqualTo(keys);
        assertThat(run("inspect").out()).startsWith("Sound").contains("restored from the backup of");

        for (int start = 0; start < 2; start++) {
            try (var factory = open()) {
                Waybill waybill = factory.waybill();
                assertThat(waybill.authenticate("alice", PASSWORD)).isPresent();
                assertThat(waybill.acls().explain("orders", "alice", Right.SEND).allowed())
                        .isTrue();
                AuditVerification trail = waybill.audit().verify(List.of());
                assertThat(trail.problems()).isEmpty();
                assertThat(trail.notes())
                        .anyMatch(note -> note.matches(".*restored from the backup of .*last signed at .*"));
                assertThat(waybill.audit().search(AuditQuery.all()).records())
                        .extracting(AuditRecord::action)
                        .containsSubsequence("start", "restore", "backup", "user.create")
                        .doesNotContain("audit.behind");
                assertThat(waybill.audit().verify(List.of(later)).intact()).isFalse();
            }
        }
    }

    @Test
    void aRestoreExcusesNoLaterCutOfTheTrail() throws IOException {
        run("backup", file);
        loseTheStore();
        run("restore", file);
        Path justRestored = root.resolve("copy");
        try (Stream<Path> files = Files.walk(data.resolve("store"))) {
            for (Path source : files.toList()) {
                Files.copy(source, justRestored.resolve(data.resolve("store").relativize(source)));
            }
        }
        open().close();
        loseTheStore();
        Files.move(justRestored, data.resolve("store"));

        assertThat(run("inspect")).matches(run -> run.exit() == 9 && run.out().contains("AUDIT: "));
        try (var factory = open()) {
            assertThat(factory.waybill().audit().verify(List.of()).intact()).isFalse();
        }
    }

    @Test
    void aRestoredBranchWaitsForAnOperatorAcrossRestarts() throws Exception {
        try (var factory = open()) {
            prepare(factory, new TestXid(1), "kept");
            prepare(factory, new TestXid(2), "dropped");
        }
        run("backup", file);
        loseTheStore();
        assertThat(run("restore", file).out()).contains("-7:00ff3a01:", "-7:00ff3a02:");
        for (int start = 0; start < 2; start++) {
            try (var factory = open();
                    XAJMSContext jms = factory.createXAContext()) {
                XAResource resource = jms.getXAResource();
                assertThat(resource.recover(XAResource.TMSTARTRSCAN)).isEmpty();
                assertThatThrownBy(() -> resource.rollback(new TestXid(1)))
                        .hasFieldOrPropertyWithValue("errorCode", XAException.XAER_NOTA);
                assertThatThrownBy(() -> resource.commit(new TestXid(2), false))
                        .hasFieldOrPropertyWithValue("errorCode", XAException.XAER_NOTA);
            }
        }
        assertThat(run("inspect").out()).contains("In doubt: -7:00ff3a01:, of node embedded. Only an operator");

        try (var factory = open()) {
            Operator operator = factory.waybill().operator();
            assertThat(operator.inDoubt()).hasSize(2).allMatch(InDoubt::awaitsOperator);
            operator.resolve("-7:00ff3a01:", true);
            operator.resolve("-7:00ff3a02:", false);
            prepare(factory, new TestXid(1), "new, under an xid that was restored");
        }
        assertThat(texts()).containsExactly("first", "kept");
        try (var factory = open();
                XAJMSContext jms = factory.createXAContext()) {
            assertThat(jms.getXAResource().recover(XAResource.TMSTARTRSCAN)).hasSize(1);
        }
    }

    @Test
    void aRestoreRefusesAMissingOrDifferentKey() throws IOException {
        run("backup", file);
        loseTheStore();
        String master =
                BackupFile.open(file).manifest().keys().tailMap("master").firstKey();
        new KeyFile(data.resolve("keys"), null).add(master, dev.waybill.security.keys.Secrets.generate());
        assertRefused(8, "not the ones that the backup was taken with, though they have their names: " + master);
        assertThat(run("inspect", file))
                .matches(run -> run.exit() == 9 && run.out().contains("is not the backup's"));
        Files.delete(data.resolve("keys/waybill.p12"));
        assertRefused(8, "The backup needs keys that are not in");
    }

    @Test
    void keysThatAreGivenUpDoNotKeepTheOtherMessagesFromComingBack() throws IOException {
        try (var factory = open();
                JMSContext jms = factory.createContext()) {
            jms.createProducer().send(jms.createQueue("clear"), "readable");
        }
        run("backup", file);
        Folders.delete(data);
        String lost = run("restore", file).err().replaceAll("(?s).*WAYBILL_KEYS_LOST=([^;]*);.*", "$1");
        environment.put("WAYBILL_KEYS_LOST", lost);
        assertThat(run("restore", file).exit()).isZero();
        System.setProperty("waybill.keys.lost", lost);
        try (var factory = open();
                JMSContext jms = factory.createContext()) {
            assertThat(jms.createConsumer(jms.createQueue("clear")).receiveBodyNoWait(String.class))
                    .isEqualTo("readable");
            assertThat(factory.waybill().audit().verify(List.of()).problems()).isEmpty();
        } finally {
            System.clearProperty("waybill.keys.lost");
        }
    }

    @Test
    void aRestoreRefusesAFileThatIsDamagedOrNewerOrNoBackup() throws IOException {
        run("backup", file);
        assertThat(run("inspect", file, "--json").out()).contains("\"messages\":1,", "\"sound\":true");
        loseTheStore();
        byte[] whole = Files.readAllBytes(file);
        for (int at : List.of(15, 30, 200, whole.length / 2, whole.length - 65, whole.length - 1)) {
            byte[] flipped = whole.clone();
            flipped[at] ^= 1;
            for (byte[] damaged : List.of(flipped, Arrays.copyOf(whole, at))) {
                Files.write(file, damaged);
                assertRefused(9, "is damaged or cut short");
                assertThat(run("inspect", file).exit()).isEqualTo(9);
            }
        }
        Files.writeString(file, "waybill-backup 2\n");
        assertRefused(1, "is a backup of format 2");
        Files.writeString(file, "PK");
        assertRefused(2, "is not a file that 'waybill backup' wrote");
    }

    @Test
    void aRestoreRefusesAPlaceThatHoldsAStoreOrAnotherStoresLog() throws IOException {
        run("backup", file);
        assertRefused(7, "holds a store");
        loseTheStore();
        Files.writeString(
                Files.createDirectory(data.resolve("txlog")).resolve("identity.properties"), "store-name=another");
        assertRefused(7, "belongs to another store");
    }

    @Test
    void anEmbeddedStoreIsRestoredAroundItsKeys() throws IOException {
        run("backup", file);
        Path embedded = Files.createDirectory(root.resolve("embedded"));
        Files.move(data.resolve("keys"), embedded.resolve("keys"));
        environment.put("WAYBILL_URL", "waybill:file:" + embedded);
        assertThat(run("restore", file).exit()).isZero();
        assertThat(run("inspect", embedded).out()).startsWith("Sound. Messages read: 1.");
    }

    @Test
    void aBackupReplacesOnlyABackupAndWhatAKillLeftOfOne() throws IOException {
        Files.writeString(file, "my notes");
        assertThat(run("backup", file).exit()).isEqualTo(7);
        assertThat(file).hasContent("my notes");

        Files.writeString(file, "waybill-backup 1");
        Path left = Files.writeString(root.resolve("last night.backup.123.partial"), "half");
        assertThat(run("backup", file).exit()).isZero();
        BackupFile.open(file).verify();
        assertThat(left).doesNotExist();
    }

    @Test
    void aBackupThatBreaksOffLeavesTheEarlierOne() throws IOException {
        run("backup", file);
        byte[] earlier = Files.readAllBytes(file);
        HttpServer failing = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        failing.createContext("/", exchange -> {
            exchange.getResponseHeaders().add("WWW-Authenticate", "Basic realm=Waybill");
            exchange.sendResponseHeaders(exchange.getRequestURI().getPath().endsWith("/backup") ? 200 : 401, 0);
            exchange.getResponseBody().write(earlier, 0, 1000);
            exchange.close();
        });
        failing.start();
        try {
            environment.put("WAYBILL_PASSWORD", new String(PASSWORD));
            assertThat(run(
                            "backup",
                            file,
                            "--server",
                            "127.0.0.1:" + failing.getAddress().getPort()))
                    .matches(run -> run.exit() == 1 && run.err().contains("not a whole backup"));
        } finally {
            failing.stop(0);
        }
        assertThat(file).hasBinaryContent(earlier);
        assertThat(root).isDirectoryNotContaining("glob:**.partial");
    }

    private void assertRefused(int exit, String words) throws IOException {
        Map<Path, Integer> before = contents(data);
        Run run = run("restore", file);
        assertThat(run.err()).contains(words);
        assertThat(run.exit()).isEqualTo(exit);
        assertThat(contents(data)).isEqualTo(before);
    }

    private static void prepare(WaybillConnectionFactory factory, TestXid xid, String text) throws XAException {
        try (XAJMSContext jms = factory.createXAContext()) {
            xid.prepare(jms.getXAResource(), () -> jms.createProducer().send(jms.createQueue("orders"), text));
        }
    }

    private List<String> texts() throws JMSException {
        List<String> texts = new ArrayList<>();
        try (var factory = open()) {
            for (Message message : factory.waybill().browse("orders", true).toList()) {
                texts.add(message.getBody(String.class));
            }
        }
        return texts;
    }

    private static Map<Path, Integer> contents(Path folder) throws IOException {
        Map<Path, Integer> contents = new TreeMap<>();
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path path : files.toList()) {
                contents.put(path, Files.isDirectory(path) ? 0 : Arrays.hashCode(Files.readAllBytes(path)));
            }
        }
        return contents;
    }

    private void loseTheStore() throws IOException {
        Folders.delete(data.resolve("store"));
    }
}
