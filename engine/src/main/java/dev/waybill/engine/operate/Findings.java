package dev.waybill.engine.operate;

import static dev.waybill.engine.operate.Words.count;
import static dev.waybill.engine.operate.Words.span;

import dev.waybill.api.admin.Right;
import dev.waybill.api.network.Network;
import dev.waybill.api.network.OutgoingQueue;
import dev.waybill.api.operate.Diagnosis;
import dev.waybill.api.operate.Finding;
import dev.waybill.api.operate.Finding.Kind;
import dev.waybill.engine.access.Gate;
import dev.waybill.engine.catalogue.Activity;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.Elsewhere;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.catalogue.SystemQueues;
import dev.waybill.engine.store.Census;
import dev.waybill.security.Principal;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Judges a queue by its figures and what is in memory, so that all of a node's can be judged often. */
final class Findings {
    static final long PATIENCE_MILLIS = 60_000;
    static final double NEARLY_FULL = 0.9;

    private static final long OLD_MILLIS = 5 * 60_000;

    private final boolean shared;
    private final Gate gate;
    private final long startedAt;

    Findings(boolean shared, Gate gate, long startedAt) {
        this.shared = shared;
        this.gate = gate;
        this.startedAt = startedAt;
    }

    /** A message that the store has no time for has waited since the start at least. */
    long known(long waitingSince) {
        return waitingSince == 0 ? startedAt : waitingSince;
    }

    /** They quote no consumer's words, because a list of queues is not audited as a look at content is. */
    List<Finding> of(
            Principal principal,
            LiveQueue queue,
            @Nullable OutgoingQueue outgoing,
            Figures figures,
            double shareOfQuota,
            long now) {
        Census census = figures.census(queue);
        Map<Kind, String> found = new EnumMap<>(Kind.class);
        long holds = deadLettersIn(queue.destination(), census);
        if (holds > 0) {
            found.put(
                    Kind.DEAD_LETTERS,
                    "It holds " + count(holds, "dead letter") + ". Mend their causes, then replay or purge them.");
        } else if (census.charged() > 0) {
            found.put(
                    Kind.DEAD_LETTERS,
                    count(census.charged(), "message")
                            + " died here. Read why among the dead letters, mend the cause, then replay.");
        }
        if (outgoing != null) {
            NetworkFindings.addOutgoing(found, outgoing, figures.inTransit(queue), now);
        } else if (queue.isOrdinary() && census.depth() > holds && !isForReports(queue)) {
            addStandstills(found, queue, figures, census.ready() - holds, now);
            addHolds(found, principal, queue, figures, now);
        }
        if (shareOfQuota >= NEARLY_FULL) {
            found.put(
                    Kind.NEARLY_FULL,
                    "It uses %d%% of its quota. %s or raise the quota, or %s will stop."
                            .formatted(
                                    (long) (100 * shareOfQuota),
                                    outgoing == null ? "Drain it" : "Let its messages leave",
                                    queue.role() == LiveQueue.Role.JOURNAL ? "receiving" : "sending"));
        }
        return listOf(found);
    }

    /** The system's queues also hold those that are charged to nobody. */
    static long deadLettersIn(DestinationDefinition place, Census census) {
        return place.isSystem() && !place.address().equals(SystemQueues.JOURNAL) ? census.depth() : census.charging();
    }

    static List<Finding> listOf(Map<Kind, String> found) {
        return found.entrySet().stream()
                .map(one -> new Finding(one.getKey(), one.getValue()))
                .toList();
    }

    private void addStandstills(Map<Kind, String> found, LiveQueue queue, Figures figures, long ready, long now) {
        Census census = figures.census(queue);
        long waited = now - known(census.waitingSince().orElse(now));
        if (ready > 0 && !queue.isReceiveEnabled()) {
            found.put(Kind.PAUSED, "Receiving is paused, with " + count(ready, "message") + " waiting. Resume it.");
        } else if (ready > 0
                && figures.consumers(queue) == 0
                && !queue.isAskedSince(now - PATIENCE_MILLIS)
                && !queue.activity().elsewhere.isAsking()) {
            found.put(
                    Kind.NO_CONSUMER,
                    "It has no consumer, and " + count(ready, "message")
                            + " waiting. Start or deploy the application that reads it.");
        }
        queue.activity()
                .consumers()
                .filter(Diagnosis.OpenConsumer::paused)
                .findFirst()
                .ifPresent(consumer -> found.put(
                        Kind.NOT_NOW,
                        on(consumer.node(), consumer.principal())
                                + " said 'not now', and goes on by itself once what it needs is back."));
        if (census.blocked() > 0 && waited >= PATIENCE_MILLIS) {
            found.put(
                    Kind.BLOCKED_GROUP,
                    "An older message of their group holds up " + count(census.blocked(), "message") + ".");
        }
        if (census.retrying() > 0) {
            found.put(Kind.RETRYING, count(census.retrying(), "message") + " failed, and will be tried again.");
        }
        if (waited >= OLD_MILLIS && census.charging() == 0) {
            found.put(Kind.OLD_MESSAGE, "The oldest message has waited " + span(waited) + ".");
        }
    }

    private void addHolds(Map<Kind, String> found, Principal principal, LiveQueue queue, Figures figures, long now) {
        record Holder(String who, long since) {}
        Collection<Activity.Hold> here = queue.activity().holds.values();
        List<Elsewhere.Hold> elsewhere = queue.activity().elsewhere.holds();
        long held = figures.census(queue).held();
        Stream.concat(
                        here.stream()
                                .filter(hold -> now - hold.since() >= PATIENCE_MILLIS
                                        && gate.shows(principal, hold.message(), Right.BROWSE))
                                .map(hold -> new Holder(hold.principal(), hold.since())),
                        elsewhere.stream()
                                .filter(hold -> held > 0 && now - hold.since() >= PATIENCE_MILLIS && hold.open())
                                .map(hold -> new Holder(on(hold.node(), hold.principal()), hold.since())))
                .min(Comparator.comparingLong(Holder::since))
                .ifPresent(longest -> found.put(
                        Kind.HELD,
                        "%s has held a message for %s. See whether it hangs, or its transaction is in doubt."
                                .formatted(longest.who(), span(now - longest.since()))));
        if (held > 0 && here.isEmpty() && elsewhere.isEmpty() && figures.isHeldInDoubt(queue)) {
            found.put(
                    Kind.IN_DOUBT,
                    "A transaction from before %s holds %s. See those in doubt."
                            .formatted(shared ? "its node stopped" : "the start", count(held, "message")));
        }
    }

    /** Reports are there to be looked at, and expire by themselves. */
    private static boolean isForReports(LiveQueue queue) {
        return queue.origin().name().equals(Network.REPORT_QUEUE);
    }

    private static String on(@Nullable String node, String principal) {
        return node == null ? principal : principal + " on node " + node;
    }
}
