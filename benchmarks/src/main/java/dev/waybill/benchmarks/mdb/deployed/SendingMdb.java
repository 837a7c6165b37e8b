package dev.waybill.benchmarks.mdb.deployed;

import jakarta.annotation.Resource;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.jms.Queue;
import org.jspecify.annotations.Nullable;

/** Sends each body on, through the server's pool of connections. */
public class SendingMdb extends ConsumingMdb {
    @Resource(lookup = Names.FACTORY)
    private ConnectionFactory factory;

    /** Kept, as an injected one would be: Artemis asks its broker about each new queue object. */
    private @Nullable Queue sent;

    @Override
    void handle(byte[] body) {
        try (JMSContext jms = factory.createContext()) {
            send(jms, body);
        }
    }

    void send(JMSContext jms, byte[] body) {
        if (sent == null) {
            sent = jms.createQueue(Names.SENT);
        }
        jms.createProducer().send(sent, body);
    }
}
