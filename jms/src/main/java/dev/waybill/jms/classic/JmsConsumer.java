package dev.waybill.jms.classic;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.delivery.Delivery;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.selector.Selector;
import dev.waybill.jms.error.Calls;
import dev.waybill.jms.error.JmsErrors;
import dev.waybill.jms.message.Destinations;
import dev.waybill.jms.simplified.BodyReceiver;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageFormatException;
import jakarta.jms.MessageListener;
import jakarta.jms.Queue;
import jakarta.jms.QueueReceiver;
import jakarta.jms.Topic;
import jakarta.jms.TopicSubscriber;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Receives from a queue or a subscription. */
final class JmsConsumer implements QueueReceiver, TopicSubscriber, BodyReceiver {
    private static final long FOR_EVER = 0;
    private static final long NO_WAIT = -1;

    private final JmsSession session;
    private final Address source;
    private final Selector selector;
    private final boolean noLocal;
    private final Receiver receiver;
    private final Listening listening;
    private volatile boolean closed;

    JmsConsumer(JmsSession session, Address source, Selector selector, boolean noLocal, Receiver receiver) {
        this.session = session;
        this.source = source;
        this.selector = selector;
        this.noLocal = noLocal;
        this.receiver = receiver;
        this.listening = new Listening(session, receiver);
    }

    @Override
    public @Nullable Message receive() throws JMSException {
        return receive(FOR_EVER);
    }

    @Override
    public @Nullable Message receiveNoWait() throws JMSException {
        return receive(NO_WAIT);
    }

    @Override
    public @Nullable Message receive(long timeoutMillis) throws JMSException {
        return receive(timeoutMillis, message -> message);
    }

    @Override
    public <T> @Nullable T receiveBody(Class<T> type, long timeoutMillis) throws JMSException {
        return receive(timeoutMillis, message -> {
            T body = message.getBody(type);
            if (body == null) {
                throw new MessageFormatException("The message has no body", ErrorCode.INVALID_MESSAGE.name());
            }
            return body;
        });
    }

    @Override
    public @Nullable String getMessageSelector() throws JMSException {
        requireOpen();
        return selector.isAll() ? null : selector.toString();
    }

    @Override
    public @Nullable MessageListener getMessageListener() throws JMSException {
        requireOpen();
        return listening.listener();
    }

    @Override
    public void setMessageListener(@Nullable MessageListener listener) throws JMSException {
        requireOpen();
        if (listener != null) {
            session.requireOwnThreads("message listener but an MDB");
        }
        listening.setListener(listener);
        if (listener == null) {
            listening.awaitIdle();
        }
    }

    @Override
    public Queue getQueue() throws JMSException {
        requireOpen();
        return (Queue) Destinations.fromAddress(source);
    }

    @Override
    public Topic getTopic() throws JMSException {
        requireOpen();
        return (Topic) Destinations.fromAddress(source);
    }

    @Override
    public boolean getNoLocal() throws JMSException {
        requireOpen();
        return noLocal;
    }

    /** Waits for its listener, if that is running in another thread. */
    @Override
    public void close() {
        stopDelivering();
        listening.awaitIdle();
        closed = true;
    }

    /** Ends waits and deliveries. A listener that is running can still use the consumer. */
    void stopDelivering() {
        listening.setListener(null);
        receiver.close();
        session.consumers.forget(this);
    }

    void setStopped(boolean stopped) {
        receiver.setStopped(stopped);
    }

    private interface View<T> {
        T of(Message message) throws JMSException;
    }

    private <T> @Nullable T receive(long timeoutMillis, View<T> view) throws JMSException {
        Delivery delivery = await(timeoutMillis);
        if (delivery == null) {
            return null;
        }
        T result;
        try {
            result = view.of(Received.toJms(delivery, session));
        } catch (JMSException | RuntimeException | Error e) {
            // Acknowledging it by itself would lose a message that the application never got.
            Calls.run(session.work.acknowledgesItself() ? delivery::release : () -> session.work.accept(delivery));
            throw e;
        }
        return Calls.get(() -> session.work.accept(delivery)) ? result : null;
    }

    private @Nullable Delivery await(long timeoutMillis) throws JMSException {
        requireOpen();
        if (listening.listener() != null) {
            throw new jakarta.jms.IllegalStateException("A consumer that has a MessageListener cannot also receive");
        }
        try {
            session.beforeWaitingOn(receiver);
            return receiver.receive(
                    timeoutMillis == FOR_EVER
                            ? Long.MAX_VALUE
                            : TimeUnit.MILLISECONDS.toNanos(Math.max(0, timeoutMillis)));
        } catch (WaybillException e) {
            throw JmsErrors.toJms(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw JmsErrors.linked(new JMSException("Interrupted while waiting for a message"), e);
        }
    }

    private void requireOpen() throws JMSException {
        session.requireOpen();
        if (closed) {
            throw Calls.closed("consumer");
        }
    }
}
