package dev.waybill.benchmarks.peers;

import jakarta.jms.BytesMessage;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import jakarta.jms.Topic;
import java.nio.ByteBuffer;
import java.util.SplittableRandom;
import org.jspecify.annotations.Nullable;

/** One connection and one session, used by one thread. A body is producer, sequence, time stamp, random bytes. */
abstract class Client implements AutoCloseable {
    static final int BODY_BYTES = 1024;

    final byte[] bytes = new byte[BODY_BYTES];
    final ByteBuffer body = ByteBuffer.wrap(bytes);
    final Connection connection;
    final Session session;
    final Destination destination;
    private final int batch;
    private int uncommitted;

    private Client(Provider.Connections connections, Workload workload, String name, @Nullable String clientId)
            throws JMSException {
        batch = workload.batch;
        connection = connections.open();
        if (clientId != null) {
            connection.setClientID(clientId);
        }
        session =
                connection.createSession(batch > 0, batch > 0 ? Session.SESSION_TRANSACTED : Session.AUTO_ACKNOWLEDGE);
        destination = workload == Workload.FANOUT ? session.createTopic(name) : session.createQueue(name);
    }

    final void commitIfBatchFull() throws JMSException {
        if (batch > 0 && ++uncommitted == batch) {
            session.commit();
            uncommitted = 0;
        }
    }

    final boolean midBatch() {
        return uncommitted > 0;
    }

    @Override
    public final void close() throws JMSException {
        connection.close();
    }

    static final class Sender extends Client {
        private final SplittableRandom random = new SplittableRandom();
        private final MessageProducer producer;
        final int id;
        int sent;

        Sender(Provider.Connections connections, Workload workload, String name, int id) throws JMSException {
            super(connections, workload, name, null);
            this.id = id;
            producer = session.createProducer(destination);
            producer.setDeliveryMode(
                    workload == Workload.EXPRESS ? DeliveryMode.NON_PERSISTENT : DeliveryMode.PERSISTENT);
        }

        void send(long stamp) throws JMSException {
            body.clear().putInt(id).putInt(sent++).putLong(stamp);
            while (body.hasRemaining()) {
                body.putLong(random.nextLong());
            }
            BytesMessage message = session.createBytesMessage();
            message.writeBytes(bytes);
            producer.send(message);
            commitIfBatchFull();
        }
    }

    static final class Receiver extends Client {
        private final MessageConsumer consumer;
        private final Deliveries tally;

        Receiver(Provider.Connections connections, Workload workload, String name, int id, Deliveries tally)
                throws JMSException {
            super(connections, workload, name, workload == Workload.FANOUT ? name + "-" + id : null);
            this.tally = tally;
            consumer = workload == Workload.FANOUT
                    ? session.createDurableSubscriber((Topic) destination, "sub")
                    : session.createConsumer(destination);
            connection.start();
        }

        /** Receives and records one message; false if none came in time. */
        boolean receive(long timeoutMillis) throws JMSException {
            var message = (BytesMessage) consumer.receive(timeoutMillis);
            if (message == null) {
                return false;
            }
            if (message.getBodyLength() != BODY_BYTES || message.readBytes(bytes) != BODY_BYTES) {
                throw new IllegalStateException("body of " + message.getBodyLength() + " bytes");
            }
            commitIfBatchFull();
            tally.record(body.getInt(0), body.getInt(4));
            return true;
        }

        long stamp() {
            return body.getLong(8);
        }
    }
}
