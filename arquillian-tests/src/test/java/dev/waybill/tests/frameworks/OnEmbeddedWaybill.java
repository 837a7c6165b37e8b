package dev.waybill.tests.frameworks;

import dev.waybill.jms.WaybillConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** A fresh store for each test of a framework. */
abstract class OnEmbeddedWaybill {
    WaybillConnectionFactory factory;

    @BeforeEach
    void open(@TempDir Path folder) {
        factory = new WaybillConnectionFactory("waybill:file:" + folder);
    }

    @AfterEach
    void close() {
        factory.close();
    }

    String next(String queue) {
        try (JMSContext context = factory.createContext()) {
            return context.createConsumer(context.createQueue(queue)).receiveBody(String.class, 30_000);
        }
    }

    List<String> drain(String queue) {
        try (JMSContext context = factory.createContext()) {
            JMSConsumer consumer = context.createConsumer(context.createQueue(queue));
            return Stream.generate(() -> consumer.receiveBodyNoWait(String.class))
                    .takeWhile(Objects::nonNull)
                    .toList();
        }
    }
}
