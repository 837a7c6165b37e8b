package dev.waybill.engine.propagation;

import dev.waybill.engine.Every;
import dev.waybill.engine.Readers;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.catalogue.SubscriptionDefinition;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.delivery.Machinery;
import dev.waybill.engine.send.Forwards;
import dev.waybill.engine.store.Peers;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Semaphore;
import org.jspecify.annotations.Nullable;

/** Runs the subscribers that have targets, once a door has started it. They take turns on a few threads, a move at a time. Thread-safe. */
public final class Propagations {
    /** Servers of different versions may run together, so a new format needs a new subject. */
    private static final String SUBJECT = "propagations 1";

    private static final int MOST_WORKERS = 4;

    private final Machinery machinery;
    private final Catalogue catalogue;
    private final Readers readers;
    private final Forwards forwards;
    private final Peers peers;
    private final Every round;
    private final Map<Long, Propagation> byQueue = new ConcurrentHashMap<>();
    private final Queue<Propagation> due = new ConcurrentLinkedQueue<>();
    private final Semaphore workers = new Semaphore(MOST_WORKERS);
    private volatile @Nullable Executor threads;
    private boolean hasPosted;

    public Propagations(Machinery machinery, Catalogue catalogue, Readers readers, Forwards forwards) {
        this.machinery = machinery;
        this.catalogue = catalogue;
        this.readers = readers;
        this.forwards = forwards;
        peers = machinery.store().peers();
        round = new Every(1_000, machinery.clock());
    }

    /** The executor must not block. */
    public void start(Executor executor) {
        threads = executor;
    }

    /** Called often. */
    public synchronized void tick() {
        Executor executor = threads;
        if (executor == null) {
            return;
        }
        byQueue.values().removeIf(Propagation::hasEnded);
        catalogue.propagating().values().forEach(this::addIfNew);
        if (peers.isShared() && (hasPosted || !byQueue.isEmpty()) && round.isDue()) {
            confer();
        }
        for (Propagation one : byQueue.values()) {
            if (!one.busy.get() && one.isDue()) {
                one.busy.set(true);
                due.add(one);
            }
        }
        for (int wanted = due.size(); wanted > 0 && workers.tryAcquire(); wanted--) {
            try {
                executor.execute(this::work);
            } catch (RuntimeException leftToTheNextTick) {
                workers.release();
                return;
            }
        }
    }

    /** Lets the moves that are under way finish, and makes no more. */
    public synchronized void stop() {
        threads = null;
        byQueue.values().forEach(Propagation::end);
    }

    /** On any server, by the subscription's queue. */
    public Map<Long, Holdup> holdups() {
        Map<Long, Holdup> all = new HashMap<>();
        for (byte[] report : peers.reports(SUBJECT)) {
            for (var in = new Decoder(report); in.hasMore(); ) {
                all.put(in.getLong(), new Holdup(in.getString(), Instant.ofEpochMilli(in.getLong())));
            }
        }
        all.putAll(ownHoldups());
        return all;
    }

    private Map<Long, Holdup> ownHoldups() {
        Map<Long, Holdup> own = new HashMap<>();
        byQueue.forEach((queue, one) -> {
            Holdup holdup = one.holdup();
            if (holdup != null) {
                own.put(queue, holdup);
            }
        });
        return own;
    }

    private void addIfNew(SubscriptionDefinition subscriber) {
        LiveQueue queue = catalogue.queues().find(subscriber.queueId());
        if (queue != null) {
            byQueue.computeIfAbsent(
                    queue.id(), id -> new Propagation(machinery, catalogue, readers, forwards, queue, subscriber));
        }
    }

    /** Finds the posts that other servers have left, and tells them what is held up here. */
    private void confer() {
        List<Propagation> standingBy =
                byQueue.values().stream().filter(Propagation::isStandingBy).toList();
        Map<String, Integer> taken =
                peers.holds(standingBy.stream().map(one -> one.postName).toList());
        standingBy.stream().filter(one -> !taken.containsKey(one.postName)).forEach(Propagation::stopStandingBy);
        var out = new Encoder();
        ownHoldups()
                .forEach((queue, holdup) -> out.putLong(queue)
                        .putString(holdup.reason())
                        .putLong(holdup.at().toEpochMilli()));
        peers.post(SUBJECT, out.toBytes());
        hasPosted = true;
    }

    private void work() {
        try {
            for (Propagation one = due.poll(); one != null && threads != null; one = due.poll()) {
                boolean more = false;
                try {
                    more = one.step();
                } finally {
                    if (more) {
                        due.add(one);
                    } else {
                        one.busy.set(false);
                    }
                }
            }
        } finally {
            workers.release();
        }
    }
}
