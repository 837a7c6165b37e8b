package dev.waybill.store.postgres.cluster;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.operate.Operator;
import dev.waybill.engine.Engine;
import dev.waybill.engine.catalogue.NodeSettings;
import dev.waybill.engine.catalogue.Subscription;
import dev.waybill.engine.delivery.ConsumerKind;
import dev.waybill.engine.delivery.Delivery;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.selector.Selector;
import dev.waybill.engine.store.Store;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.Retention;
import dev.waybill.security.keys.KeySettings;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;

/** One engine with its own store, threads and housekeeper. */
final class Node implements AutoCloseable {
    static final Principal APP = Principal.application("shop");

    final ExecutorService threads = Executors.newCachedThreadPool();
    final Store store;
    final Engine engine;

    /** @param skippedMillis by how much its clock is ahead of the database's */
    Node(String name, Store store, Path keys, AtomicLong skippedMillis) {
        this.store = store;
        engine = Engine.start(
                store,
                KeySettings.read(option -> Optional.empty(), keys),
                Retention.DEFAULT,
                () -> store.clock().instant().plusMillis(skippedMillis.get()),
                NodeSettings.read(option -> Optional.empty(), name),
                threads);
        engine.propagations().start(threads);
        engine.triggers().start(threads, List.of());
    }

    void send(Address to, String text) {
        send(to, text, Map.of());
    }

    void send(Address to, String text, Map<String, Object> properties) {
        long now = engine.nowMillis();
        var body = new Body(Body.Type.TEXT, text.getBytes(UTF_8));
        var message =
                new Message("ID:" + UUID.randomUUID(), to, now, now, 0, 4, true, null, null, null, properties, body);
        engine.send(APP, null, message, null).await();
    }

    Receiver consume(String queue) {
        return engine.consume(APP, queue, Selector.ALL, ConsumerKind.SESSION);
    }

    Receiver subscribe(Subscription terms) {
        return engine.subscribe(APP, terms, ConsumerKind.SESSION);
    }

    Operator operator() {
        return engine.operator(Principal.OWNER, sighting -> null);
    }

    /** Null if none comes in time. */
    static Delivery next(Receiver receiver, int seconds) {
        try {
            Delivery delivery = receiver.receive(TimeUnit.SECONDS.toNanos(seconds));
            if (delivery != null) {
                delivery.handOver();
            }
            return delivery;
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    /** Waits for a message, and acknowledges it. */
    static String take(Receiver receiver) {
        return finish(next(receiver, 60));
    }

    static String finish(Delivery delivery) {
        String text = new String(delivery.takeMessage().message().body().bytesOrNone(), UTF_8);
        delivery.acknowledge().await();
        return text;
    }

    static List<String> drain(Receiver receiver) {
        List<String> texts = new ArrayList<>();
        for (Delivery delivery = next(receiver, 0); delivery != null; delivery = next(receiver, 0)) {
            texts.add(finish(delivery));
        }
        return texts;
    }

    @Override
    public void close() {
        engine.close();
        threads.shutdownNow();
    }
}
