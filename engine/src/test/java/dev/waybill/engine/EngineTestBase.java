package dev.waybill.engine;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Waybill;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.catalogue.NodeSettings;
import dev.waybill.engine.catalogue.Subscription;
import dev.waybill.engine.catalogue.SubscriptionName;
import dev.waybill.engine.delivery.Browser;
import dev.waybill.engine.delivery.ConsumerKind;
import dev.waybill.engine.delivery.Delivery;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.selector.Selector;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Peers;
import dev.waybill.engine.store.ReservedQueues;
import dev.waybill.engine.store.Store;
import dev.waybill.engine.store.StoreFixture;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.Retention;
import dev.waybill.security.keys.KeySettings;
import java.lang.reflect.InvocationTargetException;
import java.lang.reflect.Method;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.io.TempDir;

/** An engine on a real store, with a clock that only the test moves. */
public abstract class EngineTestBase {
    protected static final Principal APP = Principal.application("shop");
    protected static final Address ORDERS = Address.queue("orders");
    protected static final Address NEWS = Address.topic("news");

    final StoreFixture fixture;
    protected long now = 1_700_000_000_000L;

    /** Entries that the engine has listed or peeked at. */
    protected final AtomicLong entriesRead = new AtomicLong();

    protected final AtomicLong commits = new AtomicLong();

    /** For each commit that has removed entries, how many it removed and how many it put. */
    protected final Queue<String> changes = new ConcurrentLinkedQueue<>();

    /** By a method's name, how the next call of it on the store or its peers fails, with nothing done. */
    protected final Map<String, ErrorCode> failOnce = new ConcurrentHashMap<>();

    @TempDir
    protected Path keysFolder;

    /** Settings such as {@code waybill.master.key.file}, read at each start. */
    protected final Map<String, String> keyOptions = new HashMap<>();

    protected Store store;
    protected Engine engine;

    protected EngineTestBase(StoreFixture fixture) {
        this.fixture = fixture;
    }

    @BeforeEach
    void startEngine() {
        store = countingReads(fixture.open());
        engine = Engine.start(
                store,
                keySettings(),
                Retention.read(this::option),
                () -> Instant.ofEpochMilli(now),
                NodeSettings.read(this::option, "test"),
                housekeeping -> {});
    }

    @AfterEach
    void stopEngine() {
        engine.close();
    }

    private KeySettings keySettings() {
        return KeySettings.read(this::option, keysFolder);
    }

    private Optional<String> option(String name) {
        return Optional.ofNullable(keyOptions.get(name));
    }

    private Store countingReads(Store real) {
        return (Store) Proxy.newProxyInstance(
                Store.class.getClassLoader(), new Class<?>[] {Store.class}, (proxy, method, arguments) -> {
                    failIfAsked(method);
                    try {
                        Object result = method.invoke(real, arguments);
                        commits.addAndGet(method.getName().equals("commit") ? 1 : 0);
                        if (method.getName().equals("commit")
                                && arguments[0] instanceof Batch batch
                                && !batch.removes().isEmpty()) {
                            changes.add("-" + batch.removes().size() + " +"
                                    + batch.puts().size());
                        }
                        entriesRead.addAndGet(
                                method.getName().equals("scan")
                                        ? ((List<?>) result).size()
                                        : method.getName().equals("peek") ? 1 : 0);
                        return result instanceof Peers peers ? fallible(peers) : result;
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    private Peers fallible(Peers real) {
        return (Peers) Proxy.newProxyInstance(
                Peers.class.getClassLoader(), new Class<?>[] {Peers.class}, (proxy, method, arguments) -> {
                    failIfAsked(method);
                    try {
                        return method.invoke(real, arguments);
                    } catch (InvocationTargetException e) {
                        throw e.getCause();
                    }
                });
    }

    private void failIfAsked(Method method) {
        ErrorCode code = failOnce.remove(method.getName());
        if (code != null) {
            throw new WaybillException(code, "The store did not answer");
        }
    }

    protected List<Long> queuesWithMessages() {
        return store.occupiedQueues().stream()
                .filter(queue -> !ReservedQueues.contains(queue))
                .toList();
    }

    protected void restart() {
        stopEngine();
        startEngine();
    }

    protected void advance(long millis) {
        now += millis;
        engine.catchUp();
    }

    protected final class Draft {
        private final Address destination;
        private final Map<String, Object> properties = new HashMap<>();
        private String id = "ID:1";
        private byte[] body;
        private long delay;
        private long expiresAt;
        private boolean persistent = true;
        private int priority = 4;
        private String correlationId;
        private Address replyTo;

        private Draft(Address destination, String text) {
            this.destination = destination;
            this.body = text.getBytes(UTF_8);
        }

        Draft with(String property, Object value) {
            properties.put(property, value);
            return this;
        }

        Draft id(String value) {
            id = value;
            return this;
        }

        Draft body(byte[] bytes) {
            body = bytes;
            return this;
        }

        Draft delay(long millis) {
            delay = millis;
            return this;
        }

        Draft timeToLive(long millis) {
            expiresAt = now + millis;
            return this;
        }

        Draft priority(int value) {
            priority = value;
            return this;
        }

        Draft correlation(String id) {
            correlationId = id;
            return this;
        }

        Draft replyTo(Address address) {
            replyTo = address;
            return this;
        }

        Draft express() {
            persistent = false;
            return this;
        }

        Message build() {
            var content = new Body(Body.Type.TEXT, body);
            return new Message(
                    id,
                    destination,
                    now,
                    now + delay,
                    expiresAt,
                    priority,
                    persistent,
                    correlationId,
                    replyTo,
                    null,
                    properties,
                    content);
        }

        void send() {
            sendIn(null);
        }

        void sendAs(Principal sender) {
            engine.send(sender, null, build(), null).await();
        }

        void sendIn(Transaction transaction) {
            engine.send(APP, null, build(), transaction).await();
        }
    }

    protected Draft message(Address destination, String text) {
        return new Draft(destination, text);
    }

    protected Receiver consumer(ConsumerKind kind) {
        return engine.consume(APP, ORDERS.name(), Selector.ALL, kind);
    }

    protected Receiver subscriber(String name) {
        return engine.subscribe(
                APP, durable(NEWS.name(), new SubscriptionName(null, name), true), ConsumerKind.SESSION);
    }

    protected static Subscription durable(String topic, SubscriptionName name, boolean shared) {
        return new Subscription(Address.topic(topic), name, true, shared, Selector.ALL, null);
    }

    /** Takes the next message as an application would, or returns null. */
    protected static Delivery next(Receiver receiver) {
        try {
            Delivery delivery = receiver.receive(0);
            if (delivery != null) {
                delivery.handOver();
            }
            return delivery;
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    protected static String text(StoredMessage stored) {
        return new String(stored.message().body().bytesOrNone(), UTF_8);
    }

    protected static List<String> drain(Receiver receiver) {
        List<String> texts = new ArrayList<>();
        for (Delivery delivery = next(receiver); delivery != null; delivery = next(receiver)) {
            texts.add(text(delivery.takeMessage()));
            delivery.acknowledge().await();
        }
        return texts;
    }

    protected List<StoredMessage> browse(String queue) {
        return Stream.generate(engine.browse(APP, queue, Selector.ALL, true)::next)
                .takeWhile(Objects::nonNull)
                .map(Browser.Seen::stored)
                .toList();
    }

    protected List<StoredMessage> deadLetters() {
        return browse(Waybill.DEAD_LETTER_QUEUE);
    }
}
