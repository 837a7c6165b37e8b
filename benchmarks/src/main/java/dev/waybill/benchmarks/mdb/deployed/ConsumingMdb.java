package dev.waybill.benchmarks.mdb.deployed;

import jakarta.annotation.Resource;
import jakarta.ejb.EJBException;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.transaction.Synchronization;
import jakarta.transaction.TransactionSynchronizationRegistry;
import java.sql.SQLException;

/** Reads a message's body, and counts it when its transaction has committed. {@code ejb-jar.xml} makes it an MDB. */
public class ConsumingMdb implements MessageListener {
    @Resource
    private TransactionSynchronizationRegistry transaction;

    @Override
    public void onMessage(Message message) {
        Drain drain = Drain.awaitOpen();
        try {
            byte[] body = message.getBody(byte[].class);
            transaction.registerInterposedSynchronization(new Synchronization() {
                @Override
                public void beforeCompletion() {}

                @Override
                public void afterCompletion(int status) {
                    drain.onCompletion(body, status);
                }
            });
            handle(body);
        } catch (JMSException | SQLException e) {
            throw new EJBException(e);
        }
    }

    /** The rest of the transaction's work. */
    void handle(byte[] body) throws SQLException {}
}
