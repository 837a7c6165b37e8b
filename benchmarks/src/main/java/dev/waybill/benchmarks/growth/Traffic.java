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

    /** Receives all that one send leads to, and returns how many messages that is. */
    abstract int receive();

    /** Commits this many sends, and then their receives. Returns the deliveries. */
    int exchange(int messages) throws JMSException {
        fill(messages, number -> send());
        int deliveries = 0;
        for (int i = 0; i < messages; i++) {
            deliveries += receive();
        }
        jms.commit();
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

    private static int receiveFrom(JMSConsumer consumer) {
        Objects.requireNonNull(consumer.receive(10_000), "A message is missing");
        return 1;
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
        int receive() {
            return receiveFrom(consumer);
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
        int receive() {
            return plain.receive();
        }
    }

    /** Its transactions hold as many deliveries as a queue's would, or else one message's. */
    static final class Published extends Traffic {
        private final Topic topic;
        private final List<JMSConsumer> subscribers = new ArrayList<>();

        Published(JMSContext jms, int count) {
            super(jms);
            topic = jms.createTopic("published");
            for (int i = 0; i < count; i++) {
                subscribers.add(jms.createSharedDurableConsumer(topic, "subscriber-" + i));
            }
        }

        @Override
        int exchange(int messages) throws JMSException {
            return super.exchange(Math.max(1, messages / subscribers.size()));
        }

        @Override
        void send() throws JMSException {
            send(topic, null);
        }

        @Override
        int receive() {
            return subscribers.stream().mapToInt(Traffic::receiveFrom).sum();
        }
    }
}
