package dev.waybill.trials;

import dev.waybill.engine.backup.Inspector;
import dev.waybill.engine.backup.Report;
import dev.waybill.jms.WaybillConnectionFactory;
import dev.waybill.security.keys.KeySettings;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

/** What the trials do with an embedded Waybill. */
public final class Embedded {
    private Embedded() {}

    /** On a data folder, as a server has one: {@code keys} lies beside {@code store}. */
    public static WaybillConnectionFactory open(Path data) {
        return new WaybillConnectionFactory(urlOf(data));
    }

    public static String urlOf(Path data) {
        return "waybill:file:" + data.resolve("store");
    }

    public static void send(JMSContext jms, String queue, String text) {
        jms.createProducer().send(jms.createQueue(queue), text);
    }

    /** Takes all that a queue has, in one transaction that is rolled back. A consumer's view is the one that counts. */
    public static List<String> texts(WaybillConnectionFactory factory, String queue) {
        try (JMSContext jms = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
            JMSConsumer consumer = jms.createConsumer(jms.createQueue(queue));
            return Stream.generate(() -> consumer.receiveBodyNoWait(String.class))
                    .takeWhile(Objects::nonNull)
                    .map(String::strip)
                    .toList();
        }
    }

    public static Report inspect(Path data, Path scratch) throws IOException {
        return Inspector.ofStore(urlOf(data), KeySettings.in(data.resolve("keys")), scratch);
    }
}
