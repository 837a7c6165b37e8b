package dev.waybill.benchmarks.growth;

import jakarta.jms.BytesMessage;
import jakarta.jms.Destination;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.Queue;
import jakarta.jms.Topic;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** Sends and receives persistent messages of 1 KiB, in one transacted session. */
abstract class Traffic {
    private static final int FILL_BATCH = 1000;

    final JMSContext jms;
    final JMSProducer producer;
    private final SplittableRandom random = new SplittableRandom(1);
    private final byte[] body = new byte[1024];

    interface Step {
        void take(int number) throws JMSException;
    }

    private Traffic(JMSContext jms) {
        this.jms = jms;
        producer = jms.createProducer();
    }

    abstract void send() throws JMSException;

    abstract void receive();

    /** The deliveries that one send leads to. */
    int fanOut() {
        return 1;
    }

    /** Commits sends, and then their receives with this many to a transaction. Returns the deliveries. */
    final int exchange(int batch) throws JMSException {
        int messages = Math.max(1, batch / fanOut());
        fill(messages, number -> send());
        int deliveries = messages * fanOut();
        for (int number = 1; number <= deliveries; number++) {
            receive();
            if (number % batch == 0 || number == deliveries) {
                jms.commit();
            }
        }
        return deliveries;
    }

    final void fill(int steps, Step step) throws JMSException {
        for (int number = 1; number <= steps; number++) {
            step.take(number);
            if (number % FILL_BATCH == 0 || number == steps) {
                jms.commit();
            }
        }
    }

    final void send(Destination destination, @Nullable String group) throws JMSException {
        random.nextBytes(body);
        BytesMessage message = jms.createBytesMessage();
        message.writeBytes(body);
        if (group != null) {
            message.setStringProperty("JMSXGroupID", group);
        }
        producer.send(destination, message);
    }

    private static void receiveFrom(JMSConsumer consumer) {
        Objects.requireNonNull(consumer.receive(10_000), "A message is missing");
    }

    static final class Plain extends Traffic {
        final Queue queue;
        private final JMSConsumer consumer;

        Plain(JMSContext jms) {
            super(jms);
            queue = jms.createQueue("measured");
            consumer = jms.createConsumer(queue);
        }

        @Override
        void send() throws JMSException {
            send(queue, null);
        }

        @Override
        void receive() {
            receiveFrom(consumer);
        }
    }

    /** Each message is of a group of its own. */
    static final class Grouped extends Traffic {
        private final Plain plain;
        private long groups;

        Grouped(Plain plain) {
            super(plain.jms);
            this.plain = plain;
        }

        @Override
        void send() throws JMSException {
            send(plain.queue, "group-" + groups++);
        }

        @Override
        void receive() {
            plain.receive();
        }
    }

    /** The subscribers receive in turn. */
    static final class Published extends Traffic {
        private final Topic topic;
        private final List<JMSConsumer> subscribers = new ArrayList<>();
        private int next;

        Published(JMSContext jms, int count) {
            super(jms);
            topic = jms.createTopic("published");
            for (int i = 0; i < count; i++) {
                subscribers.add(jms.createSharedDurableConsumer(topic, "subscriber-" + i));
            }
        }

        @Override
        int fanOut() {
            return subscribers.size();
        }

        @Override
        void send() throws JMSException {
            send(topic, null);
        }

        @Override
        void receive() {
            receiveFrom(subscribers.get(next));
            next = (next + 1) % subscribers.size();
        }
    }
}
