package dev.waybill.jms.faults;

import dev.waybill.jms.ClosingTestBase;
import dev.waybill.jms.WaybillConnectionFactory;
import dev.waybill.jms.WaybillQueue;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Queue;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.io.TempDir;

/** Embedded nodes on PostgreSQL that share their keys. */
abstract class FaultTestBase extends ClosingTestBase {
    static final Queue ORDERS = new WaybillQueue("orders");
    static final Queue SHIPPED = new WaybillQueue("shipped");
    static final Duration AGES = Duration.ofSeconds(90);

    @TempDir
    Path data;

    WaybillConnectionFactory node(String url) {
        // An embedded node reads its settings from the process, which tests share.
        synchronized (FaultTestBase.class) {
            System.setProperty("waybill.data", data.toString());
            System.setProperty("waybill.server.id", "node-" + opened.size());
            try {
                return keep(new WaybillConnectionFactory(url));
            } finally {
                System.clearProperty("waybill.data");
                System.clearProperty("waybill.server.id");
            }
        }
    }

    /** The bodies that a listener on the queue is given. */
    BlockingQueue<String> listen(WaybillConnectionFactory node, Queue queue) {
        BlockingQueue<String> bodies = new LinkedBlockingQueue<>();
        keep(node.createContext()).createConsumer(queue).setMessageListener(message -> {
            try {
                bodies.add(message.getBody(String.class));
            } catch (JMSException e) {
                throw new AssertionError(e);
            }
        });
        return bodies;
    }

    static void send(WaybillConnectionFactory node, String body) {
        try (JMSContext jms = node.createContext()) {
            jms.createProducer().send(ORDERS, body);
        }
    }

    /** Receives until the queue is empty, which includes what is held just now. */
    static List<String> drain(WaybillConnectionFactory node, Queue queue) {
        List<String> bodies = new ArrayList<>();
        try (JMSContext jms = node.createContext()) {
            JMSConsumer consumer = jms.createConsumer(queue);
            eventually().until(() -> {
                for (String body; (body = consumer.receiveBodyNoWait(String.class)) != null; ) {
                    bodies.add(body);
                }
                return node.waybill().depth(queue.getQueueName()) == 0;
            });
        }
        return bodies;
    }

    static ConditionFactory eventually() {
        return Awaitility.await()
                .atMost(AGES)
                .pollInterval(Duration.ofMillis(20))
                .pollInSameThread()
                .dontCatchUncaughtExceptions();
    }
}
