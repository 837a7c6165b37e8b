package dev.waybill.trials.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.QueueSettings;
import dev.waybill.engine.catalogue.Subscription;
import dev.waybill.engine.catalogue.SubscriptionName;
import dev.waybill.engine.delivery.ConsumerKind;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.selector.Selector;
import dev.waybill.security.Principal;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** One history's queues, with consumers on them. Their names have its seed, so that many histories can share a store. */
final class Scene {
    static final Principal APP = Principal.application("simulation");

    /** The last two are the topic's subscriptions. */
    static final List<String> QUEUES = List.of("a", "b", "first", "second");

    static final String TOPIC = "topic";

    /** Whether the queue b keeps a journal. */
    final boolean hasJournal;

    private final Map<String, Receiver> receivers = new HashMap<>();
    private final Rig rig;
    private final String prefix;

    Scene(Rig rig, long seed) {
        this.rig = rig;
        prefix = "seed" + seed + ".";
        hasJournal = seed % 3 == 0;
        rig.engine.declare(APP, address("dead"), QueueSettings.defaults());
        QueueSettings settings = QueueSettings.defaults()
                .withMaxAttempts(Model.MAX_ATTEMPTS)
                .withRetryDelay(Duration.ofMillis(Model.FIRST_RETRY_MILLIS), Duration.ofMillis(Model.MAX_RETRY_MILLIS))
                .withDuplicateWindow(Duration.ofMillis(Model.DUPLICATE_WINDOW_MILLIS))
                .withDeadLetterQueue(prefix + "dead");
        rig.engine.declare(APP, address("a"), settings);
        rig.engine.declare(
                APP, address("b"), settings.withEncryption(seed % 2 == 0).withJournal(hasJournal));
        rig.engine.declare(APP, address(TOPIC), settings);
        QUEUES.forEach(queue -> receiver(queue, false));
    }

    Address address(String name) {
        return name.equals(TOPIC) ? Address.topic(prefix + name) : Address.queue(prefix + name);
    }

    Receiver receiver(String queue, boolean bean) {
        ConsumerKind kind = bean ? ConsumerKind.BEAN : ConsumerKind.SESSION;
        return receivers.computeIfAbsent(
                queue + bean,
                absent -> isSubscription(queue)
                        ? rig.engine.subscribe(
                                APP,
                                new Subscription(
                                        address(TOPIC),
                                        new SubscriptionName(null, prefix + queue),
                                        true,
                                        true,
                                        Selector.ALL,
                                        null),
                                kind)
                        : rig.engine.consume(APP, prefix + queue, Selector.ALL, kind));
    }

    long depth(String queue) {
        return rig.engine.depth(APP, (isSubscription(queue) ? prefix + TOPIC + ";subscriber;" : "") + prefix + queue);
    }

    List<String> deadLetters() {
        return textsIn("dead");
    }

    List<String> journal() {
        return textsIn("b;journal");
    }

    private List<String> textsIn(String queue) {
        return Stream.generate(rig.engine.browse(APP, prefix + queue, Selector.ALL, true)::next)
                .takeWhile(Objects::nonNull)
                .map(seen -> textOf(seen.stored()))
                .toList();
    }

    /** The next receive opens its consumer anew. */
    void closeConsumers() {
        receivers.values().forEach(Receiver::close);
        forgetConsumers();
    }

    void forgetConsumers() {
        receivers.clear();
    }

    void delete() {
        closeConsumers();
        List.of("a", "b", TOPIC, "dead").forEach(name -> rig.engine.delete(Principal.OWNER, prefix + name));
        rig.engine.catchUp();
    }

    static String textOf(StoredMessage stored) {
        return new String(stored.message().body().bytesOrNone(), UTF_8).strip();
    }

    private static boolean isSubscription(String queue) {
        return QUEUES.indexOf(queue) >= 2;
    }
}
