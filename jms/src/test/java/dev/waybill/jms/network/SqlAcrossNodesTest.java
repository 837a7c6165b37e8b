package dev.waybill.jms.network;

import static dev.waybill.jms.network.TestNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.Options;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Receipts;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Right;
import dev.waybill.api.network.Network;
import dev.waybill.engine.migrate.Migration;
import dev.waybill.store.postgres.testing.TestDatabase;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.TemporaryQueue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** A node on PostgreSQL and its peer. It came there from a file store, with a message in transit. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SqlAcrossNodesTest {
    private static final QueueSettings DEFAULTS = QueueSettings.defaults();

    private TestDatabase database;
    private TestNode branch;
    private TestNode central;

    @BeforeAll
    void migrateANode(@TempDir Path folder) throws IOException {
        branch = new TestNode("branch", folder.resolve("branch"));
        central = new TestNode("central", folder.resolve("central"));
        branch.calls(central);
        open("migrated");
        branch.send("migrated@central", "before");
        central.awaitTexts("migrated", 1);
        eventually().until(() -> branch.outgoing("migrated@central").inTransit() == 0);
        central.waybill().configure("migrated", QueueSettings.parse(Map.of("sendEnabled", "false")));
        branch.send("migrated@central", "in transit");
        eventually().until(() -> branch.outgoing("migrated@central").inTransit() == 1);
        branch.stop();

        database = TestDatabase.fresh();
        Path store = branch.folder.resolve("store");
        Migration.run(
                "waybill:file:" + store,
                database.url(),
                Files.createDirectory(folder.resolve("scratch")),
                copied -> {},
                compared -> {});
        System.setProperty("waybill.data", branch.folder.toString());
        try {
            branch.startOn(database.url());
        } finally {
            System.clearProperty("waybill.data");
        }
        assertThat(sql("SELECT concat_ws(' ', kind, depth, in_transit) FROM waybill.queues WHERE queue ~ '^migrated'"))
                .containsExactly("outgoing 0 1");
        assertThat(sql("SELECT queue FROM waybill.messages")).isEmpty();
        central.waybill().configure("migrated", QueueSettings.parse(Map.of("sendEnabled", "true")));
    }

    @AfterAll
    void stopNodes() {
        branch.close();
        central.close();
        database.close();
    }

    @Test
    void aMigratedNodeGoesOnWhereItWas() {
        branch.send("migrated@central", "after");

        assertThat(central.awaitTexts("migrated", 3)).containsExactly("before", "in transit", "after");
        assertThat(central.network().gaps()).isEmpty();
    }

    @Test
    void messagesLeaveInCommitOrderAndKeepTheirPriorityDelayAndGroup() throws JMSException {
        central.opens("ordered", DEFAULTS.withTransactional(true), branch);
        branch.waybill().declareQueue("ordered@central", QueueSettings.parse(Map.of("receiveEnabled", "false")));
        sql("SELECT waybill.enqueue('ordered@central', 'low', priority => 0, group_id => 'g', expiry => '1 day')");
        sql("SELECT waybill.enqueue(' ordered @ Central ', 'grouped', group_id => 'g', correlation_id => 'c')");
        sql("SELECT waybill.enqueue('ordered@central', 'late', delay => '1 hour')");
        branch.send("ordered@central", "jms");
        sql("SELECT waybill.enqueue('ordered@central', 'high', priority => 9)");
        sql("SELECT waybill.enqueue('ordered@central', 'once', '{\"JMS_Waybill_DuplicateKey\": \"k\"}', 9)"
                + " FROM generate_series(1, 2)");
        sql("SELECT waybill.enqueue('ordered@central', 'last', priority => 9)");
        String waiting = "SELECT body || ' ' || state FROM waybill.messages WHERE queue ~ '^ordered' ORDER BY position";
        assertThat(eventually().until(() -> sql(waiting), all -> all.size() == 7))
                .containsExactly(
                        "low ready",
                        "grouped ready",
                        "late ready",
                        "jms ready",
                        "high ready",
                        "once ready",
                        "last ready");

        branch.waybill().configure("ordered@central", QueueSettings.parse(Map.of("receiveEnabled", "true")));

        eventually().until(() -> central.waybill().depth("ordered") == 7);
        List<Message> arrived = central.awaitMessages("ordered", 6);
        assertThat(arrived)
                .extracting(TestNode::textOf)
                .filteredOn(text -> !text.equals("late"))
                .containsExactly("low", "grouped", "jms", "high", "once", "last");
        assertThat(arrived.get(0).getJMSPriority()).isZero();
        assertThat(arrived.get(0).getStringProperty("JMSXUserID")).isEqualTo("remote-db:waybill@branch");
        assertThat(central.waybill().operator().status("ordered"))
                .extracting(status -> status.scheduled(), status -> status.blocked())
                .containsExactly(1L, 1L);
    }

    @Test
    void receiptsComeOnlyWithTheOtherNodesAnswer() {
        open("asked");
        branch.waybill().declareQueue("receipts", DEFAULTS);
        branch.waybill().declareQueue("asked@central", QueueSettings.parse(Map.of("receiveEnabled", "false")));
        String asking = "'{\"JMS_Waybill_Receipts\": \"all\", \"JMS_Waybill_AdministrationQueue\": \"receipts\","
                + " \"JMS_Waybill_Trace\": true}'";
        sql("SELECT waybill.enqueue('asked@central', 'traced', " + asking + ")");
        eventually().until(() -> branch.waybill().depth("asked@central") == 1);
        assertThat(branch.waybill().depth("receipts")).isZero();

        branch.waybill().configure("asked@central", QueueSettings.parse(Map.of("receiveEnabled", "true")));
        assertThat(nextReceipt("receipts")).isEqualTo(described(Receipts.Kind.REACH_QUEUE));
        branch.awaitMessages(Network.REPORT_QUEUE, 1);
        assertThat(nextReceipt(Network.REPORT_QUEUE)).isEqualTo(described(Receipts.Kind.REPORT));

        central.waybill().declareQueue("closed", DEFAULTS);
        branch.waybill().declareQueue("closed@central", DEFAULTS);
        sql("SELECT waybill.enqueue('closed@central', 'refused', " + asking + ")");
        assertThat(nextReceipt("receipts")).isEqualTo(described(Receipts.Kind.ACCESS_DENIED));
        assertThat(sql("SELECT concat_ws(' ', body, properties ->> 'JMS_Waybill_DeadLetterReason',"
                        + " properties -> 'JMS_Waybill_Trace') FROM waybill.dequeue('system$;deadletter')"))
                .containsExactly("refused REFUSED");
    }

    @Test
    void sqlAnswersAnotherNodesRequestAndSendsItsReceiptBack() throws JMSException {
        branch.opens("requests", central);
        try (JMSContext jms = central.context()) {
            TemporaryQueue replies = jms.createTemporaryQueue();
            String id = null;
            for (String properties : List.of("{}", "{\"JMS_Waybill_DuplicateKey\": \"k\"}")) {
                Message request = jms.createTextMessage("ping");
                var producer = jms.createProducer().setJMSReplyTo(replies);
                if (!properties.equals("{}")) {
                    producer.setProperty(Options.RECEIPTS, "received")
                            .setProperty(Options.ADMINISTRATION_QUEUE, "acks");
                }
                producer.send(jms.createQueue("requests@branch"), request);
                id = request.getJMSMessageID();
                branch.awaitMessages("requests", 1);

                database.sql(
                        "SELECT waybill.enqueue(reply_to, body || ' from ' || sender, ?::jsonb) FROM waybill.dequeue('requests')",
                        properties);

                try (var consumer = jms.createConsumer(replies)) {
                    assertThat(consumer.receiveBody(String.class, TestNode.PATIENCE.toMillis()))
                            .isEqualTo("ping from system:owner@central");
                }
            }
            Message receipt = central.awaitMessages("acks", 1).get(0);
            assertThat(receipt.getStringProperty(Receipts.CLASS)).isEqualTo("RECEIVE");
            assertThat(receipt.getJMSCorrelationID()).isEqualTo(id);
        }
        assertRefused("waybill.enqueue('system$@central', 'x')", "ACCESS_DENIED", "only be read");
        assertRefused("waybill.dequeue('system$@central')", "INVALID_NAME", "names a node");
    }

    @Test
    void recipientsAreLeftToTheTopicsNode() {
        central.waybill().subscribers("news").put("named", "FALSE");
        central.waybill().subscribers("news").put("other", null);
        central.waybill().acls().add("news", AclEntry.allowing("*@branch", Right.SEND));
        branch.waybill().declareQueue("news@central", DEFAULTS);

        sql("SELECT waybill.enqueue('news@central', 'for one', recipients => '{named}')");

        eventually().until(() -> central.waybill().depth("news;subscriber;named") == 1);
        assertThat(central.waybill().depth("news;subscriber;other")).isZero();
        assertRefused("waybill.enqueue('news@central', 'x', recipients => '{\"a,b\"}')", "NO_RECIPIENT", "no name");
    }

    @Test
    void whatSqlCannotDoIsRefusedWithItsCause() {
        branch.waybill().subscribers("sales").put("hq", null, null, "sales@central");

        assertRefused("waybill.enqueue('absent@central', 'x')", "NO_SUCH_DESTINATION", "queue create absent@central");
        assertRefused("waybill.dequeue('sales@central')", "INVALID_NAME", "names a node");
        assertRefused("waybill.dequeue('sales', 'hq')", "IN_USE", "has a target");
        assertRefused(
                "waybill.enqueue('system$;temporary;' || gen_random_uuid() || '@nowhere', 'x')",
                "NO_SUCH_DESTINATION",
                "asked for a reply");
        assertRefused(
                "waybill.enqueue('sales@central', 'x', '{\"JMS_Waybill_Trace\": \"maybe\"}')",
                "INVALID_MESSAGE",
                "true or false");
    }

    @Test
    void aSendOnTheCallersConnectionLeavesOnlyIfThatCommits() throws SQLException {
        open("joined");
        try (Connection connection = database.connect()) {
            connection.setAutoCommit(false);
            try (JMSContext jms = branch.waybill().contextOn(connection)) {
                jms.createProducer().send(jms.createQueue("joined@central"), "rolled back");
                connection.rollback();
                jms.createProducer().send(jms.createQueue("joined@central"), "committed");
                connection.commit();
            }
        }

        assertThat(central.awaitTexts("joined", 1)).containsExactly("committed");
    }

    @Test
    void everyKindOfReceiptHasItsCodeInSql() {
        for (Receipts.Kind kind : Receipts.Kind.values()) {
            assertThat(database.sql(
                            "SELECT properties ->> 'JMS_Waybill_ReceiptCode' FROM waybill.decode_marks("
                                    + "'\\x0001'::bytea || waybill.encode_string(?) || '\\x0000'::bytea, 0)",
                            kind.name()))
                    .as(kind.name())
                    .containsExactly(String.valueOf(kind.code()));
        }
    }

    private void open(String queue) {
        central.opens(queue, branch);
    }

    private List<String> sql(String statement) {
        return database.sql(statement);
    }

    private String nextReceipt(String queue) {
        String next = "SELECT concat_ws(' ', properties ->> 'JMS_Waybill_ReceiptClass',"
                + " properties ->> 'JMS_Waybill_ReceiptCode') FROM waybill.dequeue(?, raw => true)";
        return eventually()
                .until(() -> database.sql(next, queue), rows -> !rows.isEmpty())
                .get(0);
    }

    private static String described(Receipts.Kind kind) {
        return kind.name() + " " + kind.code();
    }

    private void assertRefused(String call, String code, String words) {
        assertThatThrownBy(() -> sql("SELECT " + call)).hasMessageContainingAll(code + ": ", words);
    }
}
