package dev.waybill.api;

import jakarta.jms.ConnectionFactory;
import java.util.Optional;

/** Waybill's operations beyond JMS. Each acts as the same principal as the connection factory that it came from. */
public interface Waybill {
    /** The queue that takes dead letters when their own queue names no other. */
    String DEAD_LETTER_QUEUE = "system$;deadletter";

    /** Returns the operations behind one of Waybill's connection factories, embedded or from a server. */
    static Waybill of(ConnectionFactory factory) {
        if (factory instanceof Source source) {
            return source.waybill();
        }
        throw new IllegalArgumentException(factory.getClass().getName() + " is not a Waybill connection factory");
    }

    /** Creates the queue if it is absent, and gives it these settings. Durable on return. */
    void declareQueue(String name, QueueSettings settings);

    /** Creates the topic if it is absent, and gives it these settings, which all its subscriptions follow. */
    void declareTopic(String name, QueueSettings settings);

    /** Counts the messages in a queue, whether ready, waiting or in a consumer's hands. */
    long depth(String queue);

    /**
     * Checks a password. An unknown user and a wrong password give the same answer in the same time.
     *
     * @throws WaybillException with {@link ErrorCode#BUSY} if too many checks are waiting
     */
    Optional<User> authenticate(String name, char[] password);

    /** Implemented by Waybill's connection factories. */
    interface Source {
        Waybill waybill();
    }
}
