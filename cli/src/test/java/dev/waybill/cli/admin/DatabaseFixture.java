package dev.waybill.cli.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.engine.TestXid;
import dev.waybill.jms.WaybillConnectionFactory;
import dev.waybill.jms.WaybillQueue;
import dev.waybill.store.postgres.testing.TestDatabase;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.XAJMSContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeEach;

/** The same, with WAYBILL_URL naming a database. */
abstract class DatabaseFixture extends DataFolderFixture {
    static final WaybillQueue ORDERS = new WaybillQueue("orders");

    @AutoClose
    final TestDatabase database = TestDatabase.fresh();

    /** An embedded engine reads its settings from the process. */
    @BeforeEach
    void nameTheDatabase() {
        environment.put("WAYBILL_URL", database.url());
        System.setProperty("waybill.data", data.toString());
    }

    @AfterEach
    void forgetTheFolder() {
        System.clearProperty("waybill.data");
    }

    WaybillConnectionFactory openNode() {
        return new WaybillConnectionFactory(environment.get("WAYBILL_URL"));
    }

    static List<String> drain(WaybillConnectionFactory factory, String queue) {
        try (JMSContext jms = factory.createContext();
                JMSConsumer consumer = jms.createConsumer(new WaybillQueue(queue))) {
            List<String> texts = new ArrayList<>();
            for (long left = factory.waybill().depth(queue); left > 0; left--) {
                texts.add(consumer.receiveBody(String.class, 60_000));
            }
            return texts;
        }
    }

    static void leaveInDoubt(WaybillConnectionFactory factory, String text) throws Exception {
        try (XAJMSContext jms = factory.createXAContext()) {
            new TestXid(1)
                    .prepare(jms.getXAResource(), () -> jms.createProducer().send(ORDERS, text));
        }
    }

    static void tool(TestDatabase on, String program, String... options) throws Exception {
        List<String> words = new ArrayList<>(List.of(
                Path.of(System.getenv("POSTGRES_BIN"), program).toString(),
                "--dbname=" + on.jdbcUrl().substring("jdbc:".length())));
        words.addAll(List.of(options));
        assertThat(new ProcessBuilder(words).inheritIO().start().waitFor()).isZero();
    }
}
