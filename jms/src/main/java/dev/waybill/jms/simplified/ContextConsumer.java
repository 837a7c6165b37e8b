package dev.waybill.jms.simplified;

import static dev.waybill.jms.error.Unchecked.call;
import static dev.waybill.jms.error.Unchecked.run;

import dev.waybill.jms.error.JmsErrors;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageListener;
import org.jspecify.annotations.Nullable;

/** A classic consumer with unchecked exceptions. */
final class ContextConsumer implements JMSConsumer {
    private static final long FOR_EVER = 0;
    private static final long NO_WAIT = -1;

    private final MessageConsumer consumer;

    ContextConsumer(MessageConsumer consumer) {
        this.consumer = consumer;
    }

    @Override
    public @Nullable String getMessageSelector() {
        return call(consumer::getMessageSelector);
    }

    @Override
    public @Nullable MessageListener getMessageListener() {
        return call(consumer::getMessageListener);
    }

    @Override
    public void setMessageListener(@Nullable MessageListener listener) {
        run(() -> consumer.setMessageListener(listener));
    }

    @Override
    public @Nullable Message receive() {
        return call(consumer::receive);
    }

    @Override
    public @Nullable Message receive(long timeoutMillis) {
        return call(() -> consumer.receive(timeoutMillis));
    }

    @Override
    public @Nullable Message receiveNoWait() {
        return call(consumer::receiveNoWait);
    }

    @Override
    public void close() {
        run(consumer::close);
    }

    @Override
    public <T> @Nullable T receiveBody(Class<T> type) {
        return receiveBody(type, FOR_EVER);
    }

    @Override
    public <T> @Nullable T receiveBody(Class<T> type, long timeoutMillis) {
        try {
            return ((BodyReceiver) consumer).receiveBody(type, timeoutMillis);
        } catch (JMSException failure) {
            throw JmsErrors.toRuntime(failure);
        }
    }

    @Override
    public <T> @Nullable T receiveBodyNoWait(Class<T> type) {
        return receiveBody(type, NO_WAIT);
    }
}
