package dev.waybill.benchmarks.network;

import dev.waybill.api.QueueSettings;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Right;
import dev.waybill.benchmarks.Samples;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadLocalRandom;

/** One producer's way to one consumer. A message that is lost, doubled or out of order ends the run. */
record Trip(String title, Node from, Node to) {
    private static final String QUEUE = "orders";
    private static final String NUMBER = "number";
    private static final long PATIENCE_MILLIS = 60_000;

    Trip {
        to.factory.waybill().declareQueue(QUEUE, QueueSettings.defaults());
        to.factory.waybill().acls().add(QUEUE, AclEntry.allowing("*@" + from.name, Right.SEND));
    }

    /** From the first send until the last message is consumed, and its source has let go of it. */
    double messagesASecond(int messages, int batch, int bytes) throws JMSException, InterruptedException {
        long start = System.nanoTime();
        var sending = CompletableFuture.runAsync(() -> {
            try (JMSContext jms = from.factory.createContext(JMSContext.SESSION_TRANSACTED)) {
                for (int i = 1; i <= messages; i++) {
                    send(jms, i, bytes);
                    if (i % batch == 0 || i == messages) {
                        jms.commit();
                    }
                }
            }
        });
        try (JMSContext jms = to.factory.createContext(JMSContext.SESSION_TRANSACTED)) {
            JMSConsumer consumer = jms.createConsumer(jms.createQueue(QUEUE));
            for (int i = 1; i <= messages; i++) {
                receive(consumer, i);
                if (i % batch == 0 || i == messages) {
                    jms.commit();
                }
            }
        } finally {
            sending.join();
        }
        while (!from.isSettled()) {
            Thread.sleep(1);
        }
        return messages * 1e9 / (System.nanoTime() - start);
    }

    /** From before a lone send until a waiting consumer has the message. */
    Samples idleMillis(int messages, int bytes) throws JMSException, InterruptedException {
        var millis = new Samples();
        try (JMSContext sending = from.factory.createContext();
                JMSContext receiving = to.factory.createContext()) {
            JMSConsumer consumer = receiving.createConsumer(receiving.createQueue(QUEUE));
            for (int i = 1; i <= messages; i++) {
                // Uneven, so that it falls in step with no timer.
                Thread.sleep(ThreadLocalRandom.current().nextLong(100, 300));
                long start = System.nanoTime();
                send(sending, i, bytes);
                receive(consumer, i);
                millis.addMillisSince(start);
            }
        }
        return millis;
    }

    private void send(JMSContext jms, int number, int bytes) {
        byte[] body = new byte[bytes];
        ThreadLocalRandom.current().nextBytes(body);
        jms.createProducer()
                .setProperty(NUMBER, number)
                .send(jms.createQueue(from.equals(to) ? QUEUE : QUEUE + "@" + to.name), body);
    }

    private void receive(JMSConsumer consumer, int number) throws JMSException {
        Message message = consumer.receive(PATIENCE_MILLIS);
        if (message == null || message.getIntProperty(NUMBER) != number) {
            throw new IllegalStateException("%s: message %d is due, and %s came"
                    .formatted(title, number, message == null ? "none" : message.getIntProperty(NUMBER)));
        }
    }
}
