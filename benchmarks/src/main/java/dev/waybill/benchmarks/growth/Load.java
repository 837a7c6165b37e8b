package dev.waybill.benchmarks.growth;

import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.time.Duration;
import java.util.Objects;

/** A way in which a store grows. */
enum Load {
    DEPTH("%,d messages in the queue", 10_000_000),
    DELETES("%,d messages, after half as many more were consumed", 6_000_000),
    QUEUES("%,d other queues, each with a message", 10_000),
    SUBSCRIBERS("%,d subscribers, against " + Load.FEW_SUBSCRIBERS + ", for each delivery", 1_000),
    DELAYED("%,d delayed messages in the queue", 1_000_000),
    GROUPS("%,d groups, and as many messages behind one that is blocked", 100_000);

    /** With a lone subscriber, the send would be most of a delivery's cost. */
    private static final int FEW_SUBSCRIBERS = 10;

    private final String title;
    final int size;

    Load(String title, int size) {
        this.title = title;
        this.size = size;
    }

    String title(int scaledSize) {
        return title.formatted(scaledSize);
    }

    /** Gives the traffic to measure. With a size of 0, it is the same traffic on an empty store. */
    Traffic build(Traffic.Plain plain, int count) throws JMSException {
        JMSContext jms = plain.jms;
        switch (this) {
            case DEPTH -> plain.fill(count, number -> plain.send());
            case DELETES -> {
                plain.fill(count + count / 2, number -> plain.send());
                plain.fill(count / 2, number -> plain.receive());
            }
            case QUEUES -> plain.fill(count, number -> plain.send(jms.createQueue("other-" + number), null));
            case SUBSCRIBERS -> {
                return new Traffic.Published(jms, Math.max(FEW_SUBSCRIBERS, count));
            }
            case DELAYED -> {
                plain.producer.setDeliveryDelay(Duration.ofDays(1).toMillis());
                plain.fill(count, number -> plain.send());
                plain.producer.setDeliveryDelay(0);
            }
            case GROUPS -> {
                block(plain, count);
                var grouped = new Traffic.Grouped(plain);
                plain.fill(count, number -> grouped.send());
                return grouped;
            }
        }
        return plain;
    }

    /** Another session takes the first of a group, and never acknowledges it. */
    private static void block(Traffic.Plain plain, int count) throws JMSException {
        if (count > 0) {
            plain.fill(count + 1, number -> plain.send(plain.queue, "blocked"));
            Message held = plain.jms
                    .createContext(JMSContext.CLIENT_ACKNOWLEDGE)
                    .createConsumer(plain.queue)
                    .receive(10_000);
            Objects.requireNonNull(held, "The group's first message is missing");
        }
    }
}
