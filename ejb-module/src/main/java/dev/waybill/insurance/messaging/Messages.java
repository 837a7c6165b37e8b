package dev.waybill.insurance.messaging;

import dev.waybill.api.DeadLetters;
import dev.waybill.insurance.domain.Answer;
import dev.waybill.insurance.domain.Host;
import dev.waybill.insurance.domain.Order;
import dev.waybill.insurance.domain.Verdict;
import dev.waybill.insurance.hosts.Wire;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import jakarta.json.JsonObject;
import java.util.Optional;

/**
 * The messages' format. The body is JSON. The properties name the order too, so that a message whose body cannot be read
 * still leads to its change.
 */
final class Messages {
    static final int FORMAT_VERSION = 1;

    private static final String FORMAT = "format";
    private static final String GROUP = "JMSXGroupID";
    private static final String MEMBER = "memberId";
    private static final String REFERENCE = "reference";
    private static final String VERSION = "version";
    private static final String DEMO = "demo";
    private static final String HOST = "host";

    private Messages() {}

    static void send(JMSContext jms, Order order) {
        producer(jms, order.memberId(), order.reference(), order.version())
                .setProperty(DEMO, order.demo())
                .send(
                        jms.createTopic(Destinations.ORDERS),
                        Wire.json(order).build().toString());
    }

    static void send(JMSContext jms, Answer answer) {
        producer(jms, answer.memberId(), answer.reference(), answer.version())
                .setProperty(HOST, answer.host().id())
                .send(
                        jms.createQueue(Destinations.ANSWERS),
                        Wire.json(answer.verdict()).build().toString());
    }

    /** Sends a {@link NoticeRequest}. It has no group, so one that keeps failing holds up no other. */
    static void requestNotice(JMSContext jms, String memberId, String reference) {
        JsonObject body = Wire.object()
                .add(FORMAT, FORMAT_VERSION)
                .add(MEMBER, memberId)
                .add(REFERENCE, reference)
                .build();
        jms.createProducer().send(jms.createQueue(Destinations.NOTICES), body.toString());
    }

    static Order order(Message message) throws JMSException {
        return Wire.order(body(message), message.getBooleanProperty(DEMO));
    }

    static Answer answer(Message message) throws JMSException {
        Host host = host(message).orElseThrow(() -> new MessageFormatException("The answer names no host"));
        return answer(message, host, Wire.verdict(body(message)));
    }

    /** Empty if the message is an order, or cannot be read. */
    static Optional<Answer> readableAnswer(Message dead) {
        try {
            return dead.propertyExists(HOST) ? Optional.of(answer(dead)) : Optional.empty();
        } catch (JMSException | RuntimeException unreadable) {
            return Optional.empty();
        }
    }

    /** Turns a dead order or a dead answer into a failure. Empty if the message is not one of ours. */
    static Optional<Answer> failure(Message dead) throws JMSException {
        Optional<Host> host = host(dead);
        if (host.isEmpty()
                || !dead.propertyExists(REFERENCE)
                || !dead.propertyExists(MEMBER)
                || !(dead.getObjectProperty(VERSION) instanceof Long)) {
            return Optional.empty();
        }
        String reason = dead.propertyExists(HOST)
                ? "The answer from the " + host.get().label() + " could not be recorded."
                : "The " + host.get().label() + " could not process this change.";
        return Optional.of(answer(dead, host.get(), Verdict.failed(reason)));
    }

    private static JMSProducer producer(JMSContext jms, String memberId, String reference, long version) {
        return jms.createProducer()
                .setProperty(FORMAT, FORMAT_VERSION)
                .setProperty(GROUP, memberId)
                .setProperty(MEMBER, memberId)
                .setProperty(REFERENCE, reference)
                .setProperty(VERSION, version);
    }

    private static Answer answer(Message message, Host host, Verdict verdict) throws JMSException {
        return new Answer(
                message.getStringProperty(REFERENCE),
                message.getStringProperty(MEMBER),
                message.getLongProperty(VERSION),
                host,
                verdict);
    }

    private static Optional<Host> host(Message message) throws JMSException {
        if (message.propertyExists(HOST)) {
            return Host.withId(message.getStringProperty(HOST));
        }
        return switch (String.valueOf(message.getStringProperty(DeadLetters.SUBSCRIPTION))) {
            case Destinations.HEALTH_SUBSCRIPTION -> Optional.of(Host.HEALTH);
            case Destinations.RETIREMENT_SUBSCRIPTION -> Optional.of(Host.RETIREMENT);
            default -> Optional.empty();
        };
    }

    private static JsonObject body(Message message) throws JMSException {
        if (!Integer.valueOf(FORMAT_VERSION).equals(message.getObjectProperty(FORMAT))) {
            throw new MessageFormatException("This release reads only messages of format " + FORMAT_VERSION);
        }
        return Wire.parse(message.getBody(String.class));
    }
}
