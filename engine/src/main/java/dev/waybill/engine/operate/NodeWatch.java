package dev.waybill.engine.operate;

import static dev.waybill.engine.operate.Words.count;
import static dev.waybill.engine.operate.Words.size;

import dev.waybill.api.Quantities;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Keys;
import dev.waybill.api.admin.Right;
import dev.waybill.api.operate.Finding;
import dev.waybill.api.operate.Finding.Kind;
import dev.waybill.api.operate.Health;
import dev.waybill.api.operate.NodeStatus;
import dev.waybill.engine.access.Gate;
import dev.waybill.engine.catalogue.NodeSettings;
import dev.waybill.engine.delivery.Machinery;
import dev.waybill.engine.protection.KeyRing;
import dev.waybill.engine.store.PreparedBranch;
import dev.waybill.engine.store.ReservedQueues;
import dev.waybill.engine.store.Space;
import dev.waybill.engine.store.Store;
import dev.waybill.security.Principal;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BinaryOperator;

/** Judges the node as a whole: its store, its disk, its keys and its gaps. */
public final class NodeWatch {
    private static final Duration CERTIFICATE_NOTICE = Duration.ofDays(30);

    /** The disk is low once what is free above the reserve is less than this part of it, and less than these bytes. */
    private static final int LOW_DIVISOR = 10;

    private static final long LOW_BYTES = 10L << 30;

    private final Store store;
    private final InstantSource clock;
    private final NodeSettings node;
    private final Gate gate;
    private final KeyRing ring;
    private final Keys keys;
    private final Doubts doubts;
    private final Neighbours neighbours;
    private final Abroad abroad;
    private final Instant startedAt;

    /** The keys act as the store's owner. */
    public NodeWatch(
            Machinery machinery,
            NodeSettings node,
            Gate gate,
            KeyRing ring,
            Keys keys,
            Doubts doubts,
            Neighbours neighbours,
            Abroad abroad) {
        this.abroad = abroad;
        this.neighbours = neighbours;
        store = machinery.store();
        clock = machinery.clock();
        this.node = node;
        this.gate = gate;
        this.ring = ring;
        this.keys = keys;
        this.doubts = doubts;
        startedAt = clock.instant();
    }

    Health health() {
        try {
            return healthWith(store.space());
        } catch (WaybillException closedOrFailed) {
            return new Health(false, false);
        }
    }

    NodeStatus status(Principal principal) {
        gate.requireOnNode(principal, Right.MONITOR);
        Long quota = node.maxBytes() == Quantities.UNLIMITED ? null : node.maxBytes();
        Space space;
        try {
            space = store.space();
        } catch (WaybillException e) {
            var failure = new Finding(Kind.STORE_FAILED, String.valueOf(e.getMessage()));
            return new NodeStatus(
                    node.name(),
                    startedAt,
                    new Health(false, false),
                    0,
                    0,
                    0,
                    0,
                    quota,
                    0,
                    0,
                    List.of(failure),
                    List.of());
        }
        List<PreparedBranch> overdue = doubts.overdue();
        long inDoubt = overdue.size();
        long quarantined = store.depth(ReservedQueues.QUARANTINE);
        Map<Kind, String> found = new EnumMap<>(Kind.class);
        addRoom(found, space);
        addKeys(found);
        NetworkFindings.addGaps(found, abroad.gaps());
        if (inDoubt > 0) {
            found.put(
                    Kind.IN_DOUBT,
                    "It has " + count(inDoubt, "transaction")
                            + " in doubt, whose messages wait. If recovery cannot finish them, decide them by hand. Owner: "
                            + doubts.ownersOf(overdue) + ".");
        }
        if (quarantined > 0) {
            found.put(
                    Kind.QUARANTINED,
                    "The quarantine holds " + count(quarantined, "message")
                            + " that failed a check. Release or discard them.");
        }
        return new NodeStatus(
                node.name(),
                startedAt,
                healthWith(space),
                space.diskBytes(),
                space.freeBytes() == Long.MAX_VALUE ? NodeStatus.UNKNOWN : space.freeBytes(),
                space.reserveBytes(),
                space.quotaBytes(),
                quota,
                inDoubt,
                quarantined,
                Findings.listOf(found),
                neighbours.live());
    }

    private Health healthWith(Space space) {
        return new Health(true, space.freeBytes() > space.reserveBytes() && space.quotaBytes() < node.maxBytes());
    }

    private void addRoom(Map<Kind, String> found, Space space) {
        long room = space.freeBytes() - space.reserveBytes();
        if (room <= 0) {
            found.put(
                    Kind.DISK_FULL,
                    "The disk is full, so sends are refused. Consumers go on. Free some space, or drain or purge a queue.");
        } else if (room < Math.min(LOW_BYTES, space.diskBytes() / LOW_DIVISOR)) {
            found.put(Kind.DISK_LOW, "Sends will be refused once " + size(room) + " more of the disk are used.");
        }
        double share = (double) space.quotaBytes() / node.maxBytes();
        if (share >= Findings.NEARLY_FULL) {
            found.put(
                    Kind.NEARLY_FULL,
                    "Messages use " + (long) (100 * share)
                            + "% of the node's quota. Drain a queue, or raise WAYBILL_MAX_BYTES.");
        }
    }

    private void addKeys(Map<Kind, String> found) {
        List<String> givenUp = ring.givenUp();
        long missing = keys.keys().stream()
                .filter(key -> key.state() == Keys.Key.State.MISSING
                        && !givenUp.contains(key.name())
                        && !givenUp.contains(key.place()))
                .count();
        if (missing > 0) {
            found.put(
                    Kind.KEY_MISSING,
                    "It cannot open " + count(missing, "key")
                            + ", nor the messages under them. Put the master key back.");
        }
        Instant notice = clock.instant().plus(CERTIFICATE_NOTICE);
        Map<String, Instant> ends = new TreeMap<>();
        for (Keys.Certificate certificate : keys.certificates()) {
            if (certificate.state() == Keys.Certificate.State.ACTIVE && !renewsItself(certificate)) {
                ends.merge(
                        certificate.principal(),
                        certificate.notAfter(),
                        BinaryOperator.maxBy(Comparator.naturalOrder()));
            }
        }
        ends.values().removeIf(notice::isBefore);
        ends.entrySet().stream()
                .min(Map.Entry.comparingByValue())
                .ifPresent(first -> found.put(
                        Kind.CERTIFICATE_EXPIRING,
                        "%s will expire within 30 days, first that of %s at %s. Issue or import new ones."
                                .formatted(count(ends.size(), "certificate"), first.getKey(), first.getValue())));
    }

    private static boolean renewsItself(Keys.Certificate certificate) {
        return certificate.held()
                && (certificate.principal().startsWith("app:")
                        || certificate.principal().equals(Principal.OWNER.name()));
    }
}
