package dev.waybill.api;

import dev.waybill.api.admin.Acls;
import dev.waybill.api.admin.AuditTrail;
import dev.waybill.api.admin.Keys;
import dev.waybill.api.admin.Right;
import dev.waybill.api.admin.Users;
import dev.waybill.api.network.Network;
import dev.waybill.api.operate.Operator;
import dev.waybill.api.transfer.Transfers;
import dev.waybill.api.trigger.Triggers;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.Destination;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.Connection;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Waybill's operations beyond JMS. Each acts as the same principal as the connection factory that it came from, and only
 * {@link #contextOn} joins a transaction. A queue can be given by any of its names. Failures are {@link WaybillException}s.
 */
public interface Waybill {
    /** The queue that takes dead letters when their own queue names no other. */
    String DEAD_LETTER_QUEUE = "system$;deadletter";

    /** It takes them in its place from a {@linkplain QueueSettings#withTransactional transactional} queue. */
    String TRANSACTIONAL_DEAD_LETTER_QUEUE = "system$;deadxact";

    /** Copies of the messages that were sent with {@link Options#JOURNAL}. */
    String NODE_JOURNAL = "system$;journal";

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

    /**
     * Applies keys such as {@code waybill.queue.orders.maxAttempts}, as a deployment does, and passes over those that are no
     * declarations. All are checked first, and a failure names each that is wrong. What they do not mention stays as it is.
     */
    void declare(Map<?, ?> configuration);

    /** Changes only the settings that these mention, on a queue or topic that exists. */
    void configure(String name, QueueSettings changes);

    /** Deletes a queue or topic, with its messages, subscriptions, journal and history. Fails while it has a consumer. */
    void delete(String name);

    /** Removes the messages that no consumer holds, and returns how many. */
    long purge(String queue);

    /**
     * Moves dead letters back to where they died, with fresh attempts and no expiry, and returns how many. It leaves those
     * that the caller may not replay, or whose queue is gone or would refuse them.
     *
     * @param selector a JMS selector, or null for all
     */
    long replay(String deadLetterQueue, @Nullable String selector);

    /** The subscribers of a topic, which is created when the first is added if it is absent. */
    Subscribers subscribers(String topic);

    /**
     * A message's waybill: what has happened to it, oldest first, in the queues and topics that {@linkplain
     * QueueSettings#withHistory keep history} and that the caller may browse.
     */
    List<MessageEvent> history(String messageId);

    /** Counts the messages in a queue, whether ready, waiting, in a consumer's hands or in transit to another node. */
    long depth(String queue);

    /**
     * Sends nothing, but fails as a send would for a wrong name, kind or right, and creates the destination if it is
     * absent. It lets a program fail at its start and not at its first message.
     */
    void checkSend(Destination destination) throws JMSException;

    /**
     * Sends a persistent message and commits its key with it, unless this principal has used that key there within {@link
     * KeyedSend#WINDOW}. Returns the id that the first send gave, or nothing if that had another fingerprint.
     */
    Optional<String> sendOnce(Message message, KeyedSend terms) throws JMSException;

    /**
     * Opens a consumer on a queue, which is created if it is absent. Unlike a JMS consumer's, its messages are settled one
     * by one, and a failed one backs off as an MDB's does.
     *
     * @param selector a JMS selector, or null for every message
     */
    LeaseConsumer consume(String queue, @Nullable String selector);

    /**
     * Opens such a consumer on a topic's subscription, which is created if it is absent. All who give one name share it:
     * MDBs and JMS's shared consumers too, if they have no client id.
     *
     * @param durable false for one that ends with its last consumer, and starts afresh if it falls too far behind
     */
    LeaseConsumer subscribe(String topic, String subscription, boolean durable, @Nullable String selector);

    /**
     * Begins to peek at a queue's messages.
     *
     * @param selector a JMS selector, or null for every message
     */
    Watch watch(String queue, @Nullable String selector);

    /** Waits for the message that a receive would get, and leaves it where it is. Empty once the time is up. */
    default Optional<Message> peek(String queue, @Nullable String selector, Duration timeout)
            throws InterruptedException {
        try (Watch watch = watch(queue, selector)) {
            return watch.next(timeout);
        }
    }

    /**
     * Waits until one of up to 1,000 queues has a message to receive, and returns the first such, as it was given. It takes
     * nothing, so another consumer may get there first. Empty once the time is up.
     */
    Optional<String> listen(List<String> queues, Duration timeout) throws InterruptedException;

    /** Needs any right on it. One that the caller may not see is refused in the same words, whether or not it exists. */
    DestinationInfo describe(String name);

    /** Is refused, and audited, as an operation that needs this right would be. It creates nothing but an outgoing queue to send to. */
    DestinationInfo describe(String name, Right needed);

    /** The caller's own rights on a queue, a topic or {@link Acls#NODE}, so that a door can offer only what will be allowed. */
    List<Right> rights(String name);

    /** The queues and topics on which the caller has any right. */
    List<DestinationInfo> destinations();

    /** Those of {@link #destinations} that have this label, in any letter case. */
    default List<DestinationInfo> findByLabel(String label) {
        return destinations().stream()
                .filter(one -> one.settings().label().equalsIgnoreCase(label.strip()))
                .toList();
    }

    default List<DestinationInfo> findByCategory(UUID category) {
        return destinations().stream()
                .filter(one -> one.settings().category().equals(category))
                .toList();
    }

    default Optional<DestinationInfo> findById(UUID id) {
        return destinations().stream().filter(one -> one.id().equals(id)).findFirst();
    }

    /**
     * The messages of a queue, read as the stream is. They stay as they are.
     *
     * @param content false for headers alone, which needs {@code browse} but not {@code read-content}
     */
    Stream<Message> browse(String queue, boolean content);

    /** A factory whose connections act as this principal. They are not pooled, and join no container's transaction. */
    ConnectionFactory connectionFactory();

    /**
     * A context whose sends and receives are statements on this connection, so they commit or roll back with its transaction,
     * whichever that is at the time. The connection must be to the store's PostgreSQL database, with auto-commit off.
     * Closing the context leaves the connection and its transaction as they are.
     *
     * @throws WaybillException with {@link ErrorCode#NOT_SUPPORTED} on a file store
     */
    JMSContext contextOn(Connection connection);

    /** The name that this principal has in ACLs, such as {@code app:shop}. */
    String principal();

    /** For finding out what is stuck and why, and for changing many messages at once. */
    Operator operator();

    /** For export and import. */
    Transfers transfers();

    Triggers triggers();

    Network network();

    Acls acls();

    Users users();

    Keys keys();

    AuditTrail audit();

    /**
     * Writes a copy of the store, as it is now, for {@code waybill restore}. Work goes on meanwhile. It needs the right
     * {@code backup}, and is audited. If it fails, it has written nothing, or a part that a restore refuses.
     */
    void backUp(OutputStream out) throws IOException;

    /** {@link #signIn(String, char[], Origin)} from this JVM, for a program that needs only the name and the groups. */
    default Optional<User> authenticate(String name, char[] password) {
        return signIn(name, password, Origin.LOCAL).flatMap(Caller::user);
    }

    /**
     * Checks a password. An unknown user and a wrong password give the same answer in the same time.
     *
     * @throws WaybillException with {@link ErrorCode#BUSY} if too many checks are waiting, or, with a {@link
     *     WaybillException#retryAfter}, if this account or address has failed too often
     */
    Optional<Caller> signIn(String name, char[] password, Origin origin);

    /** The same, but a name that no local user has goes to the directory, and its user is vouched for. */
    Optional<Caller> signIn(String name, char[] password, Origin origin, CompanyDirectory directory);

    /** Checks an API token. */
    Optional<Caller> signIn(String token, Origin origin);

    /**
     * Records that this application has signed a company user in, as {@code sso:NAME}. The caller that it returns has
     * rights only while this application has {@code vouch}.
     *
     * @param groups Waybill's groups, to which the company's have been mapped
     */
    Caller vouchFor(String name, Set<String> groups, Origin origin);

    /** This application's sessions for one of its doors, such as a web page. No other door can use them. */
    Sessions sessions(String door);

    /** Implemented by Waybill's connection factories. */
    interface Source {
        Waybill waybill();
    }
}
