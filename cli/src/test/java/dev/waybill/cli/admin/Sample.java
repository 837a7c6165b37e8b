package dev.waybill.cli.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.TestXid;
import dev.waybill.jms.WaybillConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.XAJMSContext;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;

/**
 * What the stored samples hold, and how it is checked. A sample is never made again: when a format changes, a further one is added.
 * Its keys guard nothing else.
 */
final class Sample {
    static final Path FOLDER = Path.of("src/test/samples");

    private static final String PASSWORD = "correct horse battery";

    private Sample() {}

    /** Leaves "acknowledged" consumed just now, as a kill may find it. */
    static void fill(WaybillConnectionFactory factory) throws Exception {
        Waybill waybill = factory.waybill();
        waybill.users().create("ann", Set.of("agents"), PASSWORD.toCharArray());
        waybill.declareQueue(
                "orders", QueueSettings.defaults().withMaxAttempts(1).withHistory(Duration.ofDays(3650)));
        waybill.declareQueue(
                "secrets", QueueSettings.defaults().withEncryption(true).withAudit(true));
        waybill.declareQueue("signed", QueueSettings.defaults().withRequiredSignature(true));
        waybill.acls().add("orders", AclEntry.allowing("group:agents", Right.SEND));
        try (JMSContext jms = factory.createContext();
                JMSContext failing = factory.createContext(JMSContext.SESSION_TRANSACTED);
                XAJMSContext xa = factory.createXAContext()) {
            var orders = jms.createQueue("orders");
            jms.createProducer().send(orders, "poison");
            failing.createConsumer(orders).receive();
            failing.rollback();
            jms.createProducer()
                    .setProperty("JMSXGroupID", "g")
                    .setProperty("count", 2)
                    .send(orders, "first");
            jms.createProducer().setProperty("JMSXGroupID", "g").setPriority(9).send(orders, "second");
            jms.createProducer()
                    .setDeliveryDelay(Duration.ofDays(36_500).toMillis())
                    .send(jms.createQueue("later"), "later");
            jms.createProducer().send(jms.createQueue("secrets"), "secret");
            jms.createProducer().send(jms.createQueue("signed"), "signed");
            jms.createSharedDurableConsumer(jms.createTopic("news"), "desk", "level > 1")
                    .close();
            jms.createProducer().setProperty("level", 2).send(jms.createTopic("news"), "headline");
            new TestXid(1)
                    .prepare(
                            xa.getXAResource(), () -> xa.createProducer().send(xa.createQueue("doubtful"), "prepared"));
            waybill.audit().checkpoint();
            jms.createProducer().send(jms.createQueue("done"), "acknowledged");
            jms.createConsumer(jms.createQueue("done")).receive();
        }
    }

    static void assertWhole(WaybillConnectionFactory factory) {
        Waybill waybill = factory.waybill();
        assertThat(waybill.authenticate("ann", PASSWORD.toCharArray())).isPresent();
        assertThat(waybill.acls().explain("orders", "ann", Right.SEND).allowed())
                .isTrue();
        assertThat(waybill.describe("orders").settings().maxAttempts()).isOne();
        assertThat(waybill.operator().status("later").scheduled()).isOne();
        waybill.operator().resolve(waybill.operator().inDoubt().get(0).id(), true);
        Map.of(
                        "orders",
                        List.of("first", "second"),
                        "secrets",
                        List.of("secret"),
                        "signed",
                        List.of("signed"),
                        "news;subscriber;desk",
                        List.of("headline"),
                        "doubtful",
                        List.of("prepared"),
                        "done",
                        List.of(),
                        Waybill.DEAD_LETTER_QUEUE,
                        List.of("poison"))
                .forEach((queue, texts) -> assertThat(DatabaseFixture.drain(factory, queue))
                        .as(queue)
                        .isEqualTo(texts));
        assertThat(waybill.audit().verify(List.of()).problems()).isEmpty();
    }
}
