package dev.waybill.jms.classic;

import dev.waybill.api.ErrorCode;
import dev.waybill.engine.store.Commit;
import dev.waybill.engine.store.Envelope;
import dev.waybill.jms.error.Calls;
import dev.waybill.jms.message.JmsMessages;
import dev.waybill.jms.message.SendHeaders;
import dev.waybill.jms.trace.Tracing;
import jakarta.jms.CompletionListener;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import jakarta.jms.QueueSender;
import jakarta.jms.Topic;
import jakarta.jms.TopicPublisher;
import org.jspecify.annotations.Nullable;

/** Stamps a message's headers and hands it to the engine. */
final class JmsProducer implements QueueSender, TopicPublisher {
    /** About 30,000 years: far enough to mean never, near enough that adding it to the time cannot overflow. */
    private static final long LONGEST_MILLIS = 1_000_000_000_000_000L;

    private final JmsSession session;
    private final @Nullable Destination destination;
    private int deliveryMode = Message.DEFAULT_DELIVERY_MODE;
    private int priority = Message.DEFAULT_PRIORITY;
    private long timeToLiveMillis = Message.DEFAULT_TIME_TO_LIVE;
    private long deliveryDelayMillis = Message.DEFAULT_DELIVERY_DELAY;
    private boolean idDisabled;
    private boolean timestampDisabled;
    private volatile boolean closed;

    JmsProducer(JmsSession session, @Nullable Destination destination) {
        this.session = session;
        this.destination = destination;
    }

    @Override
    public void send(Message message) throws JMSException {
        send(message, deliveryMode, priority, timeToLiveMillis);
    }

    @Override
    public void send(Message message, int mode, int urgency, long timeToLive) throws JMSException {
        sendAndWait(own(), message, mode, urgency, timeToLive);
    }

    @Override
    public void send(Destination target, Message message) throws JMSException {
        send(target, message, deliveryMode, priority, timeToLiveMillis);
    }

    @Override
    public void send(Destination target, Message message, int mode, int urgency, long timeToLive) throws JMSException {
        sendAndWait(named(target), message, mode, urgency, timeToLive);
    }

    @Override
    public void send(Message message, CompletionListener listener) throws JMSException {
        send(message, deliveryMode, priority, timeToLiveMillis, listener);
    }

    @Override
    public void send(Message message, int mode, int urgency, long timeToLive, CompletionListener listener)
            throws JMSException {
        sendAsynchronously(own(), message, mode, urgency, timeToLive, listener);
    }

    @Override
    public void send(Destination target, Message message, CompletionListener listener) throws JMSException {
        send(target, message, deliveryMode, priority, timeToLiveMillis, listener);
    }

    @Override
    public void send(
            Destination target, Message message, int mode, int urgency, long timeToLive, CompletionListener listener)
            throws JMSException {
        sendAsynchronously(named(target), message, mode, urgency, timeToLive, listener);
    }

    @Override
    public void send(Queue queue, Message message) throws JMSException {
        send((Destination) queue, message);
    }

    @Override
    public void send(Queue queue, Message message, int mode, int urgency, long timeToLive) throws JMSException {
        send((Destination) queue, message, mode, urgency, timeToLive);
    }

    @Override
    public void publish(Message message) throws JMSException {
        send(message);
    }

    @Override
    public void publish(Message message, int mode, int urgency, long timeToLive) throws JMSException {
        send(message, mode, urgency, timeToLive);
    }

    @Override
    public void publish(Topic topic, Message message) throws JMSException {
        send(topic, message);
    }

    @Override
    public void publish(Topic topic, Message message, int mode, int urgency, long timeToLive) throws JMSException {
        send(topic, message, mode, urgency, timeToLive);
    }

    @Override
    public @Nullable Queue getQueue() throws JMSException {
        return (Queue) getDestination();
    }

    @Override
    public @Nullable Topic getTopic() throws JMSException {
        return (Topic) getDestination();
    }

    @Override
    public void setDeliveryMode(int mode) throws JMSException {
        requireOpen();
        deliveryMode = checkedMode(mode);
    }

    @Override
    public int getDeliveryMode() throws JMSException {
        requireOpen();
        return deliveryMode;
    }

    @Override
    public void setPriority(int value) throws JMSException {
        requireOpen();
        priority = checkedPriority(value);
    }

    @Override
    public int getPriority() throws JMSException {
        requireOpen();
        return priority;
    }

    @Override
    public void setTimeToLive(long millis) throws JMSException {
        requireOpen();
        timeToLiveMillis = checkedMillis("time to live", millis);
    }

    @Override
    public long getTimeToLive() throws JMSException {
        requireOpen();
        return timeToLiveMillis;
    }

    @Override
    public void setDeliveryDelay(long millis) throws JMSException {
        requireOpen();
        deliveryDelayMillis = checkedMillis("delivery delay", millis);
    }

    @Override
    public long getDeliveryDelay() throws JMSException {
        requireOpen();
        return deliveryDelayMillis;
    }

    /** A hint, which JMS lets a provider ignore. Every message gets an id. */
    @Override
    public void setDisableMessageID(boolean value) throws JMSException {
        requireOpen();
        idDisabled = value;
    }

    @Override
    public boolean getDisableMessageID() throws JMSException {
        requireOpen();
        return idDisabled;
    }

    /** Likewise ignored. */
    @Override
    public void setDisableMessageTimestamp(boolean value) throws JMSException {
        requireOpen();
        timestampDisabled = value;
    }

    @Override
    public boolean getDisableMessageTimestamp() throws JMSException {
        requireOpen();
        return timestampDisabled;
    }

    @Override
    public @Nullable Destination getDestination() throws JMSException {
        requireOpen();
        return destination;
    }

    @Override
    public void close() throws JMSException {
        session.completions.awaitAll("close");
        closed = true;
    }

    private Destination own() throws JMSException {
        requireOpen();
        if (destination == null) {
            throw new UnsupportedOperationException("This producer has no destination, so each send must name one");
        }
        return destination;
    }

    private Destination named(Destination target) throws JMSException {
        requireOpen();
        if (destination != null) {
            throw new UnsupportedOperationException("This producer has a destination, so a send cannot name one");
        }
        return target;
    }

    /** The message takes its place in this thread, which keeps the order. Only the wait for the sync is left. */
    private void sendAsynchronously(
            Destination target,
            Message message,
            int mode,
            int urgency,
            long timeToLive,
            @Nullable CompletionListener listener)
            throws JMSException {
        if (listener == null) {
            throw new IllegalArgumentException("The CompletionListener is null");
        }
        session.requireOwnThreads("asynchronous send");
        session.completions.add(start(target, message, mode, urgency, timeToLive, false), message, listener);
    }

    private void sendAndWait(Destination target, Message message, int mode, int urgency, long timeToLive)
            throws JMSException {
        Calls.run(start(target, message, mode, urgency, timeToLive, true)::await);
    }

    private Commit start(Destination target, Message message, int mode, int urgency, long timeToLive, boolean waits)
            throws JMSException {
        JmsConnection connection = session.connection;
        long now = connection.engine.nowMillis();
        var headers = new SendHeaders(
                connection.nextMessageId(),
                target,
                now,
                now + Math.min(deliveryDelayMillis, LONGEST_MILLIS),
                checkedMillis("time to live", timeToLive) == 0 ? 0 : now + Math.min(timeToLive, LONGEST_MILLIS),
                checkedPriority(urgency),
                checkedMode(mode) == DeliveryMode.PERSISTENT);
        return LargeSends.inTurn(JmsMessages.roughBodyBytes(message), () -> {
            var snapshot = Tracing.carry(JmsMessages.toEngine(message, headers));
            String publisher = connection.publisherName();
            return Calls.get(() -> waits
                    ? connection.engine.send(connection.principal, publisher, snapshot, session.work.forSend())
                    : connection.engine.sendAhead(connection.principal, publisher, snapshot, session.work.forSend()));
        });
    }

    private void requireOpen() throws JMSException {
        session.requireOpen();
        if (closed) {
            throw Calls.closed("producer");
        }
    }

    private static int checkedMode(int mode) throws JMSException {
        if (mode != DeliveryMode.PERSISTENT && mode != DeliveryMode.NON_PERSISTENT) {
            throw invalid("There is no delivery mode " + mode);
        }
        return mode;
    }

    private static int checkedPriority(int value) throws JMSException {
        if (value < 0 || value > Envelope.MAX_PRIORITY) {
            throw invalid("A priority is from 0 to 9, not " + value);
        }
        return value;
    }

    private static long checkedMillis(String what, long millis) throws JMSException {
        if (millis < 0) {
            throw invalid("A " + what + " cannot be negative, as " + millis + " is");
        }
        return millis;
    }

    private static JMSException invalid(String problem) {
        return new JMSException(problem, ErrorCode.INVALID_SETTING.name());
    }
}
