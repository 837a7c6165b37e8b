package dev.waybill.engine.network;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Quantities;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.catalogue.NodeSettings;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.codec.Utf8;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.network.member.Membership;
import dev.waybill.engine.network.route.Route;
import dev.waybill.engine.network.route.Routes;
import dev.waybill.engine.network.stream.EngineParts;
import dev.waybill.engine.network.stream.Offer;
import dev.waybill.engine.network.wire.Handover;
import dev.waybill.engine.network.wire.Label;
import dev.waybill.engine.network.wire.Parcel;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Envelope;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.engine.store.RelayQueues;
import dev.waybill.engine.store.Scan;
import dev.waybill.engine.store.Settlement;
import dev.waybill.engine.store.Size;
import dev.waybill.engine.store.Store;
import java.time.Duration;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * What a routing node holds for others, durably, until the next node has it. Sources keep their messages until the answer, so a
 * parcel that is dropped here only comes again. Thread-safe.
 */
final class Relay {
    private static final int FORMAT = 1;
    private static final long MOST_BYTES_FOR_A_NODE = 256 << 20;
    private static final long KEPT_MILLIS = Duration.ofDays(7).toMillis();
    private static final long REST_MILLIS = 2_000;
    private static final int LARGE_BYTES = 2 << 20;
    private static final long SUSPICION_MILLIS = 10_000;
    private static final int PAGE = 500;
    private static final int MOST_LABELS = 20_000;

    private final Store store;
    private final Membership own;
    private final Topology topology;
    private final InstantSource clock;
    private final LongSupplier ticks;
    private final long nodeQuota;

    /** Saves reading a parcel to find that it goes by another link. */
    private final Map<OpaqueKey, Label> labels = new ConcurrentHashMap<>();

    private final Map<String, Long> restingUntil = new ConcurrentHashMap<>();

    /** A large parcel may be why its call failed, so the others get some calls without it. */
    private final Map<OpaqueKey, Long> suspects = new ConcurrentHashMap<>();

    Relay(EngineParts engine, Topology topology, NodeSettings node, LongSupplier ticks) {
        store = engine.machinery().store();
        clock = engine.machinery().clock();
        own = engine.own();
        this.topology = topology;
        this.ticks = ticks;
        nodeQuota = node.maxBytes();
    }

    /** One that is taken is durable. */
    Handover take(Parcel parcel) {
        Label label = parcel.label();
        Route route = topology.routes().onward(label.to(), label.passed());
        String self = own.name();
        if (!own.role().routes()) {
            return Handover.of(label, Handover.Outcome.DEAD_END, "The node " + self + " does not route for others");
        } else if (route == null
                || (label.passed().contains(self) && !label.from().equals(self))) {
            return Handover.of(
                    label,
                    Handover.Outcome.DEAD_END,
                    "The node " + self + " has no way to " + label.to() + " but back");
        } else if (label.passed().size() + route.nodes().size() > label.maxHops()) {
            return Handover.of(
                    label,
                    Handover.Outcome.DEAD_END,
                    "From " + self + ", the way to " + label.to() + " has too many hops");
        }
        long queue = queueOf(label.to());
        if (store.scan(Scan.of(queue, label.id()), 1).isEmpty()) {
            var out = new Encoder().putByte(FORMAT);
            label.encode(out);
            var batch = new Batch()
                    .put(
                            out.putBytes(parcel.body()).toBytes(),
                            new Envelope(0, 0, clock.millis() + KEPT_MILLIS, false, null, label.id()),
                            List.of(queue))
                    .limit(queue, new Batch.Quota(MOST_BYTES_FOR_A_NODE, "what " + self + " holds for " + label.to()));
            if (nodeQuota != Quantities.UNLIMITED) {
                batch.limit(Batch.ALL_QUEUES, new Batch.Quota(nodeQuota, "the node " + self));
            }
            try {
                store.commit(batch).await();
            } catch (WaybillException e) {
                if (e.code() != ErrorCode.FULL) {
                    throw e;
                }
                return Handover.of(label, Handover.Outcome.NO_ROOM, String.valueOf(e.getMessage()));
            }
        }
        topology.link(route.nextHop()).wake();
        return Handover.of(label, Handover.Outcome.TAKEN, "");
    }

    /** Adds the parcels whose way now leads through this neighbour, oldest first. */
    void load(String neighbour, Cargo cargo) {
        if (!own.role().routes()) {
            return;
        }
        suspects.values().removeIf(until -> until <= ticks.getAsLong());
        Routes routes = topology.routes();
        List<String> nodes = new ArrayList<>(depths(routes.connected()).keySet());
        // So that a flood for one starves no other.
        Collections.shuffle(nodes);
        for (String node : nodes) {
            if (restingUntil.getOrDefault(node, Long.MIN_VALUE) <= ticks.getAsLong()) {
                load(Scan.of(queueOf(node)), neighbour, routes, cargo);
            }
        }
    }

    private void load(Scan first, String neighbour, Routes routes, Cargo cargo) {
        List<Entry> page = store.scan(first, PAGE);
        while (!page.isEmpty()) {
            for (Entry entry : page) {
                if (!cargo.hasRoom()) {
                    return;
                }
                if (!cargo.isUnderWay(requireNonNull(entry.envelope().correlation()))) {
                    cargo.add(offer(entry, neighbour, routes));
                }
            }
            page = page.size() < PAGE ? List.of() : store.scan(first.after(page.get(PAGE - 1)), PAGE);
        }
    }

    /** Lets go of the parcels that these are about. */
    void drop(List<Handover> handovers) {
        List<Entry> entries = handovers.stream()
                .flatMap(one -> store.scan(Scan.of(queueOf(one.to()), one.id()), PAGE).stream())
                .toList();
        Settlement.each(store, entries.isEmpty() ? List.of() : store.claimAll(entries), Batch::remove);
        handovers.forEach(one -> labels.remove(one.id()));
    }

    /** How many it holds for each of these nodes. One with none is left out. */
    Map<String, Long> depths(Collection<String> nodes) {
        Map<Long, Size> sizes =
                store.sizes(nodes.stream().map(Relay::queueOf).distinct().toList());
        Map<String, Long> depths = nodes.stream()
                .collect(Collectors.toMap(
                        node -> node,
                        node -> requireNonNull(sizes.get(queueOf(node))).depth()));
        depths.values().removeIf(depth -> depth == 0);
        return depths;
    }

    private @Nullable Offer offer(Entry entry, String neighbour, Routes routes) {
        OpaqueKey id = requireNonNull(entry.envelope().correlation());
        if (suspects.containsKey(id)) {
            return null;
        }
        Label known = labels.get(id);
        byte[] payload =
                known == null || goesBy(known, neighbour, routes) ? store.peek(entry.queue(), entry.id()) : null;
        if (payload == null) {
            return null;
        }
        var in = new Decoder(payload).expectVersion(FORMAT, "parcel");
        Label label = Label.decode(in);
        if (labels.size() > MOST_LABELS) {
            labels.clear();
        }
        labels.put(label.id(), label);
        if (!goesBy(label, neighbour, routes)) {
            return null;
        }
        Label onward =
                label.from().equals(own.name()) ? label : label.via(own.name(), clock.millis() - entry.arrivedAt());
        return new Offer(new Parcel(onward, in.getBytes()), this::refused, () -> {
            if (entry.sizeBytes() > LARGE_BYTES) {
                suspects.put(id, ticks.getAsLong() + SUSPICION_MILLIS);
            }
        });
    }

    /** A parcel that can go no further would stand in the way of the one that its source sends instead. */
    private void refused(Handover handover) {
        if (handover.outcome() == Handover.Outcome.DEAD_END) {
            drop(List.of(handover));
        } else {
            restingUntil.put(handover.to(), ticks.getAsLong() + REST_MILLIS);
        }
    }

    private static boolean goesBy(Label label, String neighbour, Routes routes) {
        Route route = routes.onward(label.to(), label.passed());
        return route != null && route.nextHop().equals(neighbour);
    }

    private static long queueOf(String node) {
        return RelayQueues.of(StoredMessage.opaque(Utf8.encode(node)));
    }
}
