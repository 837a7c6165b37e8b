package dev.waybill.jms.network;

import static dev.waybill.jms.network.Outcomes.audited;
import static dev.waybill.jms.network.Outcomes.awaitRoute;
import static dev.waybill.jms.network.TestNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.waybill.api.QueueSettings;
import dev.waybill.api.admin.AuditRecord;
import dev.waybill.api.network.Gap;
import dev.waybill.api.network.OutgoingQueue.State;
import dev.waybill.api.network.Peer;
import dev.waybill.engine.SideBySide;
import dev.waybill.engine.backup.Restore;
import dev.waybill.engine.store.StoreProvider;
import dev.waybill.security.backup.BackupFile;
import dev.waybill.security.keys.KeySettings;
import dev.waybill.store.postgres.testing.EachStore;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.InstantSource;
import java.util.List;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("slow")
class RestoredNodesTest extends NetworkTestBase {
    private static final String ORDERS = "orders@central";

    private TestNode laptop;
    private TestNode central;

    @BeforeEach
    void join() throws IOException {
        laptop = node("laptop");
        central = node("central");
        laptop.calls(central);
        central.opens("orders", laptop);
    }

    @ParameterizedTest
    @SideBySide
    @ValueSource(booleans = {true, false})
    void aRestoredSourceDoublesNothingAndItsNewMessagesArrive(boolean byBackup) throws IOException {
        carry(0, 3);
        central.waybill().configure("orders", QueueSettings.defaults().withSendEnabled(false));
        laptop.send(ORDERS, numbers(3, 6));
        laptop.awaitState(ORDERS, State.HELD_UP);
        laptop.network().setPaused("central", true);
        laptop.send(ORDERS, numbers(6, 9));
        assertThat(laptop.outgoing(ORDERS).inTransit()).isPositive();
        Past past = keep(laptop, byBackup);
        central.waybill().configure("orders", QueueSettings.defaults().withSendEnabled(true));
        laptop.network().setPaused("central", false);
        carry(9, 12);

        past.bringBack();
        assertThat(laptop.outgoing(ORDERS).waiting() + laptop.outgoing(ORDERS).inTransit())
                .isEqualTo(6);
        laptop.network().setPaused("central", false);
        carry(12, 20);

        assertThat(central.awaitTexts("orders", 20)).containsExactly(numbers(0, 20));
        assertThat(laptop.waybill().depth(DEAD)).isZero();
        assertThat(central.network().gaps()).isEmpty();
    }

    @ParameterizedTest
    @SideBySide
    @ValueSource(booleans = {true, false})
    void aRestoredDestinationsGapIsReportedOnBothThoughNothingIsSent(boolean byBackup) throws IOException {
        carry(0, 3);
        Past past = keep(central, byBackup);
        carry(3, 5);
        laptop.stop();
        laptop.start();
        carry(5, 8);

        past.bringBack();

        assertGap(4, 8);
        assertThat(central.network().gaps().get(0).after()).isNotNull();
        carry(8, 10);
        assertThat(central.awaitTexts("orders", 5)).containsExactly("0", "1", "2", "8", "9");
        assertGap(4, 8);
        assertThat(laptop.network().dismissGaps()).isOne();
        laptop.stop();
        laptop.start();
        carry(10, 11);
        assertThat(laptop.network().gaps()).isEmpty();
        assertThat(audited(laptop, "gap", ORDERS))
                .map(AuditRecord::detail)
                .containsExactly("messages 4 to 8 from laptop");
    }

    @Test
    @SideBySide
    void aDestinationThatIsRestoredTwiceHasTwoGaps() throws IOException {
        carry(0, 2);
        Past past = keep(central, true);
        carry(2, 4);
        past.bringBack();
        assertGap(3, 4);
        laptop.network().dismissGaps();
        carry(4, 6);

        past.bringBack();

        assertGap(3, 6);
    }

    @Test
    @SideBySide
    void aReinstalledDestinationReportsAllAsAGapOnceItIsJoinedAgain() throws IOException {
        carry(0, 3);

        reinstall(central);
        laptop.send(ORDERS, "3");
        eventually().until(() -> laptop.outgoing(ORDERS).lastError().contains("waybill peer add"));
        central.opens("orders", laptop);
        laptop.calls(central);

        assertGap(1, 3);
        assertThat(central.awaitTexts("orders", 1)).containsExactly("3");
    }

    @Test
    @SideBySide
    void aReinstalledSourceIsTakenForNoDuplicate() throws IOException {
        carry(0, 3);

        reinstall(laptop);
        laptop.calls(central);
        carry(3, 5);

        assertThat(central.awaitTexts("orders", 5)).containsExactly(numbers(0, 5));
        assertThat(central.network().gaps()).isEmpty();
    }

    @Test
    @SideBySide
    void aWipedRoutingNodeLosesNothing() throws IOException {
        TestNode hub = throughAHub();
        hub.network().setPaused("central", true);
        laptop.send(ORDERS, numbers(0, 20));
        eventually().until(() -> hub.network().peers().stream().anyMatch(peer -> peer.carrying() > 0));

        reinstall(hub);
        hub.route();
        laptop.calls(hub);
        hub.calls(central);

        carry(20, 22);
        assertThat(central.awaitTexts("orders", 22)).containsExactly(numbers(0, 22));
    }

    @Test
    @SideBySide
    void aGapBehindARoutingNodeIsFoundThoughTheSourceJoinsAgainFirst() throws IOException {
        TestNode hub = throughAHub();
        carry(0, 3);

        reinstall(central);
        hub.calls(central);
        laptop.network().join(Peer.of(central.card()).withLink(false));
        eventually().until(() -> laptop.outgoing(ORDERS).lastError().contains("has not joined"));
        laptop.trusts(central);

        assertGap(1, 3);
    }

    private TestNode throughAHub() throws IOException {
        TestNode hub = node("hub");
        hub.route();
        laptop.trusts(central);
        laptop.calls(hub);
        hub.calls(central);
        awaitRoute(laptop, "hub", "central");
        return hub;
    }

    private void carry(int from, int to) {
        laptop.send(ORDERS, numbers(from, to));
        laptop.awaitState(ORDERS, State.IDLE);
    }

    private void assertGap(long first, long last) {
        for (TestNode node : List.of(laptop, central)) {
            assertThat(eventually().until(() -> node.network().gaps(), gaps -> !gaps.isEmpty()))
                    .map(Gap::source, Gap::destination, Gap::queue, Gap::first, Gap::last)
                    .containsExactly(tuple("laptop", "central", "orders", first, last));
        }
    }

    private interface Past {
        void bringBack() throws IOException;
    }

    /** Takes a backup, or a copy of the folder that Waybill does not know of. */
    private Past keep(TestNode node, boolean byBackup) throws IOException {
        Path kept = folder.resolve("kept");
        if (!byBackup) {
            node.stop();
            copy(node.folder, kept);
            node.start();
            return () -> {
                setAside(node, node.folder);
                copy(kept, node.folder);
                node.start();
            };
        }
        try (OutputStream out = Files.newOutputStream(kept)) {
            node.waybill().backUp(out);
        }
        return () -> {
            String url = EachStore.urlFor(node.folder.resolve("store"));
            setAside(node, node.folder.resolve("store"));
            Restore.run(
                    BackupFile.open(kept),
                    url,
                    KeySettings.in(StoreProvider.keysFolderOfUrl(url)),
                    InstantSource.system());
            node.start();
        };
    }

    private void reinstall(TestNode node) throws IOException {
        setAside(node, node.folder);
        node.start();
    }

    private void setAside(TestNode node, Path files) throws IOException {
        node.stop();
        Files.move(files, folder.resolve("old-" + UUID.randomUUID()));
    }

    private static void copy(Path from, Path to) throws IOException {
        try (Stream<Path> files = Files.walk(from)) {
            for (Path file : files.toList()) {
                Files.copy(file, to.resolve(from.relativize(file)), StandardCopyOption.COPY_ATTRIBUTES);
            }
        }
    }
}
