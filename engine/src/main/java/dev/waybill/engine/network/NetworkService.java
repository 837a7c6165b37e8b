package dev.waybill.engine.network;

import dev.waybill.api.WaybillException;
import dev.waybill.api.network.Network;
import dev.waybill.engine.audit.Audit;
import dev.waybill.engine.catalogue.NodeSettings;
import dev.waybill.engine.names.Guids;
import dev.waybill.engine.names.Resolver;
import dev.waybill.engine.network.member.Member;
import dev.waybill.engine.network.route.NodeDirectory;
import dev.waybill.engine.network.route.Routes;
import dev.waybill.engine.network.stream.EngineParts;
import dev.waybill.engine.network.stream.Tickets;
import dev.waybill.engine.operate.Abroad;
import dev.waybill.log.Warnings;
import dev.waybill.security.Principal;
import java.io.IOException;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.Phaser;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** Joins this package's parts, and keeps the links at work once a door has started it. With no peer it takes no thread. Thread-safe. */
public final class NetworkService {
    private static final long TICK_MILLIS = 100;

    /** However often the bell rings, so that a stream of sends makes shipments of many. */
    private static final long LEAST_MILLIS = 2;

    private final Warnings warnings = new Warnings(NetworkService.class);
    private final BlockingQueue<Boolean> bell = new ArrayBlockingQueue<>(1);

    /** One party for itself, and one for each of its tasks. */
    private final Phaser tasks = new Phaser(1);

    private final AtomicBoolean running = new AtomicBoolean();
    private final EngineParts engine;
    private final Audit audit;
    private final Resolver resolver;
    private final Topology topology;
    private final Departures departures;
    private final Exchanges exchanges;
    private final NetworkStatus status;
    private final LongSupplier ticks;
    private volatile @Nullable Means means;
    private @Nullable Routes lastRoutes;

    private record Means(Executor threads, Carrier carrier) {}

    public NetworkService(
            EngineParts engine,
            NodeDirectory directory,
            Resolver resolver,
            Guids guids,
            NodeSettings node,
            Audit audit) {
        this.engine = engine;
        this.audit = audit;
        this.resolver = resolver;
        // The engine's clock may stand still or step.
        ticks = () -> TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
        Runnable ring = () -> bell.offer(true);
        var tickets = new Tickets(engine);
        var advertiser = new Advertiser(engine, directory, guids);
        topology = new Topology(engine, directory, advertiser, ticks, ring);
        departures = new Departures(engine, topology, tickets, ticks, ring);
        var relay = new Relay(engine, topology, node, ticks);
        exchanges = new Exchanges(
                engine,
                directory,
                topology,
                departures,
                relay,
                new Sorter(engine, departures, topology, relay, tickets));
        status = new NetworkStatus(engine, directory, advertiser, topology, departures, relay);
    }

    /** Lets it call its peers. The executor must not block, and the carrier is closed at the stop. */
    public void start(Executor threads, Carrier carrier) {
        means = new Means(threads, carrier);
    }

    public Network as(Principal caller) {
        return new NetworkAdministration(engine, audit, resolver, status, departures, exchanges, caller);
    }

    /** For the door that has this node's mailbox. */
    public Letters letters(long resendMillis) {
        return new Letters(engine, topology, exchanges, ticks, resendMillis);
    }

    public Abroad abroad() {
        return status;
    }

    /** Called often. */
    public void tick() {
        Means given = means;
        if (given != null && !running.get() && !engine.own().peers().isEmpty() && running.compareAndSet(false, true)) {
            execute(given, () -> run(given), () -> running.set(false));
        }
    }

    /** Returns once no call is under way. */
    public void stop() {
        Means given = means;
        means = null;
        bell.offer(true);
        if (given != null) {
            given.carrier().close();
            tasks.awaitAdvance(tasks.arriveAndDeregister());
        }
    }

    private void run(Means given) {
        try {
            while (means != null) {
                step(given);
                Thread.sleep(LEAST_MILLIS);
                bell.poll(TICK_MILLIS, TimeUnit.MILLISECONDS);
            }
        } catch (InterruptedException e) {
            // The next tick starts it again.
            Thread.currentThread().interrupt();
        }
    }

    private void step(Means given) {
        try {
            given.carrier().endStalledCalls();
            topology.review();
            Routes routes = topology.routes();
            boolean changed = !routes.equals(lastRoutes);
            lastRoutes = routes;
            departures.review(routes, changed);
            for (Member peer : engine.own().peers()) {
                Link link = topology.link(peer.name());
                if (changed) {
                    link.wake();
                }
                if (peer.isCallable() && link.beginCallIfDue()) {
                    var carried = new AtomicBoolean();
                    execute(
                            given,
                            () -> carried.set(call(peer, link, given.carrier())),
                            () -> link.endCall(carried.get()));
                }
            }
        } catch (RuntimeException | OutOfMemoryError e) {
            if (means != null) {
                warnings.error("Messages for other nodes wait, and go on once this fault is gone: "
                        + (e instanceof WaybillException ? e.getMessage() : e));
            }
        }
    }

    private boolean call(Member peer, Link link, Carrier carrier) {
        try {
            return exchanges.call(peer.name(), carrier);
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            String why = e instanceof IOException || e instanceof WaybillException
                    ? String.valueOf(e.getMessage())
                    : e.toString();
            // A laptop is offline all day, so only the change is worth a line.
            if (means != null && (link.answersCalls() || link.trouble() == null)) {
                warnings.warn("The link to %s is down, and messages wait or go round it: %s. See: waybill peer list"
                        .formatted(peer.name(), why));
            }
            link.failed(why);
            return false;
        }
    }

    private void execute(Means given, Runnable task, Runnable always) {
        if (tasks.register() < 0) {
            return;
        }
        Runnable end = () -> {
            always.run();
            tasks.arriveAndDeregister();
        };
        try {
            given.threads().execute(() -> {
                try {
                    task.run();
                } finally {
                    end.run();
                }
            });
        } catch (RuntimeException e) {
            end.run();
            throw e;
        }
    }
}
