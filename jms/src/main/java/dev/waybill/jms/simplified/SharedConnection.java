package dev.waybill.jms.simplified;

import jakarta.jms.Connection;
import jakarta.jms.JMSException;
import java.util.concurrent.atomic.AtomicInteger;

/** A connection, and a count of the open contexts that use it. */
final class SharedConnection {
    private final Connection connection;
    private final AtomicInteger users = new AtomicInteger(1);

    SharedConnection(Connection connection) {
        this.connection = connection;
    }

    Connection get() {
        return connection;
    }

    SharedConnection retain() {
        users.incrementAndGet();
        return this;
    }

    void release() throws JMSException {
        if (users.decrementAndGet() == 0) {
            connection.close();
        }
    }
}
