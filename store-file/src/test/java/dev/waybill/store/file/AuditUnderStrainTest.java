package dev.waybill.store.file;

import static dev.waybill.engine.FailureAssertions.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Origin;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.AuditQuery;
import dev.waybill.api.admin.AuditTrail;
import dev.waybill.api.admin.AuditVerification;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.Engine;
import dev.waybill.engine.catalogue.NodeSettings;
import dev.waybill.engine.delivery.ConsumerKind;
import dev.waybill.engine.delivery.Delivery;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.selector.Selector;
import dev.waybill.engine.store.ReservedQueues;
import dev.waybill.engine.store.Store;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.Retention;
import dev.waybill.security.keys.KeySettings;
import java.io.BufferedReader;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** The audit trail on a disk that is full, and in a real process that is killed. */
class AuditUnderStrainTest {
    private static final Address ORDERS = Address.queue("orders");
    private static final QueueSettings AUDITED = QueueSettings.defaults().withAudit(true);
    private static final char[] PASSWORD = "correct horse battery".toCharArray();
    private static final Executor NO_HOUSEKEEPING = task -> {};

    @TempDir
    Path folder;

    @Test
    void onAFullDiskAnAuditedSendIsRefusedWhileSigningInAndDrainingGoOnAndFreeRoom() throws Exception {
        try (Engine engine = start(FileStore.open(folder.resolve("store")), folder, NO_HOUSEKEEPING)) {
            engine.users(Principal.OWNER).create("admin", Set.of(), PASSWORD);
            engine.declare(Principal.OWNER, ORDERS, AUDITED);
            send(engine, 500);
        }
        Store full = fullStore();
        try (Engine engine = start(full, folder, NO_HOUSEKEEPING)) {
            long before = full.usage(1).bytes()
                    + full.usage(ReservedQueues.AUDIT_BLOCKS).bytes();
            Principal admin = engine.signIns()
                    .withPassword("admin", PASSWORD, Origin.LOCAL)
                    .orElseThrow();

            assertFails(ErrorCode.FULL, "is full", () -> engine.send(admin, null, message(true), null));
            assertFails(ErrorCode.FULL, "is full", () -> engine.send(admin, null, message(false), null));
            assertThat(receive(engine, 1000)).isEqualTo(500);

            assertThat(count(engine.audit(admin), "sign-in")).isEqualTo(1);
            assertThat(count(engine.audit(admin), "send")).isEqualTo(500);
            assertThat(count(engine.audit(admin), "receive")).isEqualTo(500);
            assertThat(engine.audit(admin).verify(List.of()).problems()).isEmpty();
            assertThat(full.usage(ReservedQueues.AUDIT_BLOCKS).bytes()).isLessThan(before);
        }
    }

    @Test
    @Tag("slow")
    void usersCannotUseUpAFullDisksReserveAndThenTheAdministratorStillGetsIn() {
        try (Engine engine = start(fullStore(), folder, NO_HOUSEKEEPING)) {
            engine.users(Principal.OWNER).create("admin", Set.of(), PASSWORD);
            engine.users(Principal.OWNER).create("ann", Set.of(), PASSWORD);
            engine.declare(Principal.OWNER, ORDERS, AUDITED);
            engine.acls(Principal.OWNER).add("orders", AclEntry.allowing("ann", Right.BROWSE, Right.READ_CONTENT));
            Principal ann =
                    engine.signIns().withPassword("ann", PASSWORD, Origin.LOCAL).orElseThrow();

            assertFails(ErrorCode.FULL, "is full", () -> {
                for (int view = 0; view < 20_000; view++) {
                    engine.browse(ann, "orders", Selector.ALL, true);
                }
            });
            assertThat(engine.signIns().withPassword("admin", PASSWORD, Origin.LOCAL))
                    .isPresent();
        }
    }

    @Test
    void aKillLooksLikeNoTamperingAndEveryMessageHasItsRecords() throws Exception {
        killAndCheck(1);
    }

    @Test
    @Tag("slow")
    void norDoManyKills() throws Exception {
        killAndCheck(8);
    }

    /** Every other start is killed again with no clean run between. */
    private void killAndCheck(int rounds) throws Exception {
        var random = new Random(1);
        for (int round = 0; round < rounds; round++) {
            String saved = runAndKill(5 + random.nextInt(20), random.nextInt(40));
            if (round % 2 == 1) {
                runAndKill(1, random.nextInt(600));
            }
            try (Engine engine = start(FileStore.open(folder.resolve("store")), folder, NO_HOUSEKEEPING)) {
                AuditTrail trail = engine.audit(Principal.OWNER);
                AuditVerification result = trail.verify(List.of(saved));

                assertThat(result.problems()).isEmpty();
                assertThat(result.notes()).noneMatch(note -> note.contains("reports"));
                assertThat(count(trail, "send") - count(trail, "receive"))
                        .isEqualTo(engine.status(Principal.OWNER, "orders").depth());
                assertThat(count(trail, "stop")).isEqualTo(round);
            }
        }
    }

    /** Returns the last checkpoint that the process gave out. */
    private String runAndKill(int afterLines, int thenMillis) throws Exception {
        Process process = Fixtures.startJava(Busy.class, "128m", folder);
        try (BufferedReader output = process.inputReader(UTF_8)) {
            String line = "";
            for (int lines = 0; lines < afterLines; lines++) {
                line = output.readLine();
                assertThat(line).matches("starting|\\{\"checkpoint\".*");
            }
            Thread.sleep(thenMillis);
            return line;
        } finally {
            process.destroyForcibly().waitFor();
        }
    }

    static final class Busy {
        public static void main(String[] arguments) {
            Path folder = Path.of(arguments[0]);
            Store store = FileStore.open(folder.resolve("store"));
            System.out.println("starting");
            Engine engine = start(store, folder, task -> new Thread(task).start());
            engine.declare(Principal.OWNER, ORDERS, AUDITED);
            repeat(() -> send(engine, 20));
            repeat(() -> receive(engine, 20));
            repeat(() -> System.out.println(
                    engine.audit(Principal.OWNER).checkpoint().json()));
        }

        private static void repeat(Runnable work) {
            new Thread(() -> {
                        for (int i = 0; i < 100_000; i++) {
                            work.run();
                        }
                    })
                    .start();
        }
    }

    private Store fullStore() {
        return FileStore.open(
                folder.resolve("store"),
                1 << 20,
                HeadMemory.defaultLimitBytes(),
                path -> path.toFile().getTotalSpace() * 2);
    }

    private static Engine start(Store store, Path folder, Executor threads) {
        return Engine.start(
                store,
                KeySettings.in(folder.resolve("keys")),
                Retention.UNSET,
                InstantSource.system(),
                NodeSettings.read(name -> Optional.empty(), "test"),
                threads);
    }

    private static Message message(boolean persistent) {
        var empty = new Body(Body.Type.TEXT, new byte[0]);
        return new Message(
                "ID:" + UUID.randomUUID(), ORDERS, 1, 1, 0, 4, persistent, null, null, null, Map.of(), empty);
    }

    private static void send(Engine engine, int count) {
        Transaction transaction = engine.begin();
        for (int i = 0; i < count; i++) {
            engine.send(Principal.OWNER, null, message(true), transaction);
        }
        transaction.commit();
    }

    private static int receive(Engine engine, int atMost) {
        int count = 0;
        try (Receiver receiver = engine.consume(Principal.OWNER, "orders", Selector.ALL, ConsumerKind.SESSION)) {
            for (Delivery delivery; count < atMost && (delivery = receiver.receive(1_000_000)) != null; count++) {
                delivery.acknowledge();
            }
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
        return count;
    }

    private static long count(AuditTrail trail, String action) {
        long count = 0;
        Long cursor = null;
        do {
            var page = trail.search(
                    AuditQuery.all().withAction(action).withLimit(1000).withBefore(cursor));
            count += page.records().size();
            cursor = page.next();
        } while (cursor != null);
        return count;
    }
}
