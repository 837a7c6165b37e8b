package dev.waybill.jms.network;

import static dev.waybill.jms.network.TestNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.QueueSettings;
import dev.waybill.api.operate.MessageFilter;
import dev.waybill.api.transfer.Arrival;
import dev.waybill.api.transfer.Importer;
import dev.waybill.api.trigger.Rule;
import dev.waybill.api.trigger.Trigger;
import dev.waybill.engine.SideBySide;
import dev.waybill.engine.TestXid;
import dev.waybill.engine.backup.Inspector;
import dev.waybill.engine.backup.Report;
import dev.waybill.jms.WaybillQueue;
import dev.waybill.security.keys.KeySettings;
import jakarta.jms.XAJMSContext;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import javax.transaction.xa.XAException;
import javax.transaction.xa.XAResource;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** {@code QUEUE@NODE} by the other ways in and out. */
@SideBySide
class DoorsTest extends NetworkTestBase {
    private static final String ORDERS = "orders@central";
    private static final QueueSettings SHUT = QueueSettings.parse(Map.of("sendEnabled", "false"));

    private TestNode branch;
    private TestNode central;

    @BeforeEach
    void join() throws IOException {
        branch = node("branch");
        central = node("central");
        branch.calls(central);
        central.opens("orders", branch);
    }

    @Test
    void aTriggerForwardsToAnotherNodeButCannotReadWhatGoesThere() {
        var triggers = branch.waybill().triggers();
        triggers.put(Trigger.receiving("on", "inbox", Rule.forward("orders@Central")));
        branch.waybill().delete(ORDERS);
        branch.send("inbox", "one", "two");

        assertThat(central.awaitTexts("orders", 2)).containsExactly("one", "two");
        for (Trigger reader : List.of(
                Trigger.receiving("off", ORDERS, Rule.forward("inbox")),
                Trigger.peeking("off", ORDERS, Rule.forward("inbox")))) {
            assertThatThrownBy(() -> triggers.put(reader)).hasMessageContaining("names a node");
        }
        assertThatThrownBy(() -> triggers.put(Trigger.receiving("off", "inbox", Rule.forward("system$@central"))))
                .hasMessageContaining("only be read");
    }

    @Test
    @Tag("slow")
    void aPreparedSendToAServersQueueObjectLeavesOnlyAtItsCommit() throws XAException {
        var injected = new WaybillQueue();
        injected.setName(ORDERS);
        var xid = new TestXid(1);
        try (XAJMSContext jms = branch.factory().createXAContext()) {
            XAResource resource = jms.getXAResource();
            resource.start(xid, XAResource.TMNOFLAGS);
            jms.createProducer().send(injected, "prepared");
            resource.end(xid, XAResource.TMSUCCESS);
            resource.prepare(xid);
        }
        branch.stop();
        branch.start();
        branch.send(ORDERS, "plain");
        assertThat(central.awaitTexts("orders", 1)).containsExactly("plain");

        try (XAJMSContext jms = branch.factory().createXAContext()) {
            jms.getXAResource().commit(xid, false);
        }

        assertThat(central.awaitTexts("orders", 2)).containsExactly("plain", "prepared");
    }

    @Test
    void anOutgoingQueueIsDeclaredByKeysAndVariables() {
        Map<String, String> declarations = Map.of(
                "waybill.queues", "audit.EU@central",
                "waybill.queue.orders@Central.maxBytes", "1MB",
                "WAYBILL_QUEUE_AUDIT_EU_CENTRAL_RECEIVE_ENABLED", "false",
                "waybill.acl.orders@Central.allow.send", "app:shop");

        branch.waybill().declare(declarations);
        branch.waybill().configure(ORDERS, QueueSettings.defaults().withMaxAttempts(3));
        branch.waybill().declare(declarations);

        assertThat(branch.waybill().describe(ORDERS).settings())
                .isEqualTo(QueueSettings.parse(Map.of("maxBytes", "1MB", "maxAttempts", "3")));
        assertThat(branch.waybill().describe("audit.EU@central").settings().receiveEnabled())
                .isFalse();
        assertThat(branch.waybill().acls().get(ORDERS)).hasSize(1);
        assertThatThrownBy(() -> branch.waybill().declare(Map.of("waybill.queues", "early, orders@nowhere")))
                .hasMessageContaining("has not joined");
        assertThatThrownBy(() -> branch.waybill().declare(Map.of("waybill.topics", "early, news@central")))
                .hasMessageContaining("outgoing queue");
        assertThat(branch.waybill().destinations()).noneMatch(one -> one.name().equals("early"));

        central.waybill().configure("orders", QueueSettings.defaults().withMaxAttempts(3));
        central.waybill().declare(Map.of("waybill.queue.orders@central.maxBytes", "1MB"));
        assertThat(central.waybill().describe("orders").settings())
                .isEqualTo(branch.waybill().describe(ORDERS).settings());
    }

    @Test
    void whatWaitsIsExportedAndAnImportGoesToAnotherNodeOnce() {
        branch.waybill().declareQueue("held@central", QueueSettings.parse(Map.of("receiveEnabled", "false")));
        branch.send("held@central", "one", "two");
        var transfers = branch.waybill().transfers();
        List<Arrival> exported =
                transfers.export("held@central", MessageFilter.ALL).toList();

        for (var outcome : List.of(Importer.Outcome.ADDED, Importer.Outcome.ALREADY_IMPORTED)) {
            Importer importer = transfers.importInto(ORDERS, false);
            assertThat(exported).allMatch(one -> importer.add(one.message(), "") == outcome);
            importer.commit();
        }

        assertThat(central.awaitTexts("orders", 2)).containsExactly("one", "two");
    }

    @Test
    @Tag("slow")
    void aStoreAndItsBackupAreSoundWithMessagesInTransit() throws IOException {
        var encrypted = QueueSettings.defaults().withEncryption(true);
        branch.waybill().declareQueue("secret@central", encrypted);
        central.opens("secret", SHUT, branch);
        branch.send(ORDERS, "through");
        central.awaitTexts("orders", 1);
        eventually().until(() -> branch.outgoing(ORDERS).inTransit() == 0);
        central.waybill().configure("orders", SHUT);
        branch.send(ORDERS, "plain");
        branch.send("secret@central", "sealed");
        for (String queue : List.of(ORDERS, "secret@central")) {
            eventually().until(() -> branch.outgoing(queue).inTransit() == 1);
        }
        Path backup = folder.resolve("backup");
        try (OutputStream out = Files.newOutputStream(backup)) {
            branch.waybill().backUp(out);
        }
        branch.stop();

        Path store = branch.folder.resolve("store");
        var keys = KeySettings.in(store.resolveSibling("keys"));
        for (Report report : List.of(
                Inspector.ofStore("waybill:file:" + store, keys, Files.createDirectory(folder.resolve("a"))),
                Inspector.ofBackup(backup, keys, Files.createDirectory(folder.resolve("b"))))) {
            assertThat(report.faults()).isEmpty();
            assertThat(report.messages()).isEqualTo(2);
        }
    }
}
