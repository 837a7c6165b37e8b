package dev.waybill.reactive;

import jakarta.jms.Destination;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSProducer;
import java.time.Duration;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Headers for one outgoing message, which overrule its channel's settings. Immutable. A value that JMS refuses gets the
 * message nacked.
 */
public final class OutgoingMetadata {
    static final String GROUP = "JMSXGroupID";

    private static final OutgoingMetadata NONE = new OutgoingMetadata(List.of(), (jms, usual) -> usual);

    private final List<BiConsumer<JMSContext, JMSProducer>> headers;
    private final BiFunction<JMSContext, Destination, Destination> destination;

    private OutgoingMetadata(
            List<BiConsumer<JMSContext, JMSProducer>> headers,
            BiFunction<JMSContext, Destination, Destination> destination) {
        this.headers = headers;
        this.destination = destination;
    }

    public static OutgoingMetadata none() {
        return NONE;
    }

    public OutgoingMetadata withCorrelationId(String id) {
        return with(producer -> producer.setJMSCorrelationID(id));
    }

    /** The value is a {@code String}, or a boxed boolean or number. */
    public OutgoingMetadata withProperty(String name, Object value) {
        return with(producer -> producer.setProperty(name, value));
    }

    /** Messages of one group are handled one at a time, in order. */
    public OutgoingMetadata withGroup(String group) {
        return withProperty(GROUP, group);
    }

    /** From 0 to 9, the most urgent. */
    public OutgoingMetadata withPriority(int priority) {
        return with(producer -> producer.setPriority(priority));
    }

    public OutgoingMetadata withDelay(Duration delay) {
        return with(producer -> producer.setDeliveryDelay(millis(delay)));
    }

    /** Zero means for ever. */
    public OutgoingMetadata withTimeToLive(Duration time) {
        return with(producer -> producer.setTimeToLive(millis(time)));
    }

    public OutgoingMetadata withReplyTo(String queue) {
        return with((jms, producer) -> producer.setJMSReplyTo(jms.createQueue(queue)));
    }

    public OutgoingMetadata withReplyTo(Destination replyTo) {
        return with(producer -> producer.setJMSReplyTo(replyTo));
    }

    /** Sends the message here instead of to its channel's queue or topic. */
    public OutgoingMetadata withDestination(Destination target) {
        return new OutgoingMetadata(headers, (jms, usual) -> target);
    }

    public OutgoingMetadata withQueue(String queue) {
        return new OutgoingMetadata(headers, (jms, usual) -> jms.createQueue(queue));
    }

    /** Sets the headers on a producer, and returns where the message goes. The connector calls it. */
    public Destination applyTo(JMSContext jms, JMSProducer producer, Destination usual) {
        headers.forEach(header -> header.accept(jms, producer));
        return destination.apply(jms, usual);
    }

    private OutgoingMetadata with(Consumer<JMSProducer> header) {
        return with((jms, producer) -> header.accept(producer));
    }

    private OutgoingMetadata with(BiConsumer<JMSContext, JMSProducer> header) {
        return new OutgoingMetadata(
                Stream.concat(headers.stream(), Stream.of(header)).toList(), destination);
    }

    /** Rounds away from zero, which to JMS means 'never expires'. */
    private static long millis(Duration time) {
        return time.plusNanos(time.isNegative() ? -999_999 : 999_999).toMillis();
    }
}
