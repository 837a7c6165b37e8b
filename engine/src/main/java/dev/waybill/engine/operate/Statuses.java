package dev.waybill.engine.operate;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.Quantities;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.admin.Acls;
import dev.waybill.api.admin.Right;
import dev.waybill.api.network.OutgoingQueue;
import dev.waybill.api.operate.QueueStatus;
import dev.waybill.api.operate.Sample;
import dev.waybill.engine.Readers;
import dev.waybill.engine.access.Gate;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.catalogue.SubscriptionDefinition;
import dev.waybill.engine.catalogue.Trend;
import dev.waybill.engine.delivery.Machinery;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.names.Resolver;
import dev.waybill.engine.names.Target;
import dev.waybill.engine.store.Census;
import dev.waybill.engine.store.Size;
import dev.waybill.engine.store.Store;
import dev.waybill.security.Principal;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Counts what is in queues, and keeps their recent history. */
public final class Statuses {
    private static final long RATE_MILLIS = 60_000;

    private final Store store;
    private final InstantSource clock;
    private final Catalogue catalogue;
    private final Gate gate;
    private final Resolver resolver;
    private final Readers readers;
    private final Doubts doubts;
    private final Neighbours neighbours;
    private final Abroad abroad;
    private final Findings findings;
    private final long startedAt;
    private long sampledAt;

    /**
     * What a name stands for.
     *
     * @param parts a topic's subscriptions that the principal may see, or else the one queue, unless that has just been deleted
     */
    record Subject(String name, QueueStatus.Kind kind, DestinationDefinition destination, List<LiveQueue> parts) {}

    public Statuses(
            Machinery machinery,
            Catalogue catalogue,
            Gate gate,
            Resolver resolver,
            Readers readers,
            Doubts doubts,
            Neighbours neighbours,
            Abroad abroad) {
        this.abroad = abroad;
        this.doubts = doubts;
        this.neighbours = neighbours;
        store = machinery.store();
        clock = machinery.clock();
        this.catalogue = catalogue;
        this.gate = gate;
        this.resolver = resolver;
        this.readers = readers;
        startedAt = clock.millis();
        sampledAt = startedAt - Trend.INTERVAL_MILLIS;
        findings = new Findings(store.peers().isShared(), gate, startedAt);
    }

    /** Called often, by one thread at a time. */
    public void sampleIfDue() {
        long now = clock.millis();
        if (Math.abs(now - sampledAt) < Trend.INTERVAL_MILLIS) {
            return;
        }
        long previous = sampledAt < startedAt ? now : sampledAt;
        sampledAt = now;
        neighbours.exchange();
        List<LiveQueue> changed = new ArrayList<>();
        for (LiveQueue queue : catalogue.queues().all()) {
            if (!queue.role().holdsMessages()) {
                continue;
            }
            Trend.Point last = queue.activity().trend.at(now);
            // An empty queue that nothing has entered need not trouble the store.
            if (previous != now && last.equals(pointOf(queue.activity().totals(), 0))) {
                queue.activity().trend.record(previous, now, last);
            } else {
                changed.add(queue);
            }
        }
        pointsOf(changed).forEach((queue, point) -> queue.activity().trend.record(previous, now, point));
    }

    public QueueStatus status(Principal principal, String name) {
        return status(principal, subject(principal, name));
    }

    List<QueueStatus> list(Principal principal) {
        gate.requireSignedIn(principal, "queue.list");
        List<DestinationDefinition> shown = catalogue
                .all()
                .filter(one -> !one.address().isTemporary()
                        && gate.allows(principal, Right.BROWSE, one.address().name()))
                .toList();
        Map<Long, Size> journals =
                store.sizes(shown.stream().map(LiveQueue.Role.JOURNAL::idIn).toList());
        List<Subject> subjects = shown.stream()
                .flatMap(one -> subjectsOf(principal, one, journals).stream())
                .toList();
        Figures figures = figuresOf(subjects);
        return subjects.stream()
                .map(subject -> status(principal, subject, figures))
                .filter(status -> status.dead() > 0 || !Abroad.isSpent(status.outgoing()))
                .sorted(Comparator.comparing(QueueStatus::name))
                .toList();
    }

    List<Sample> samples(Principal principal, String name) {
        List<LiveQueue> parts = subject(principal, name).parts();
        Instant now = Instant.ofEpochMilli(clock.millis());
        Stream<Sample> past = parts.stream()
                .flatMap(queue -> queue.activity().trend.times().stream())
                .filter(time -> time < now.toEpochMilli())
                .distinct()
                .sorted()
                .map(time -> sample(
                        Instant.ofEpochMilli(time),
                        parts,
                        queue -> queue.activity().trend.at(time)));
        return Stream.concat(past, Stream.of(sample(now, parts, pointsOf(parts)::get)))
                .toList();
    }

    Subject subject(Principal principal, String name) {
        Target target = resolver.toRead(principal, name);
        DestinationDefinition named = catalogue.named(target.address().name());
        if (target.isWhole() && named != null && named.address().kind() == Address.Kind.TOPIC) {
            gate.require(principal, Right.BROWSE, named.address().name());
            return whole(principal, named, false);
        }
        LiveQueue queue = readers.existing(principal, name, Right.BROWSE);
        if (target.subscriber() != null) {
            return subscriber(queue, target.subscriber());
        }
        return target.journal() ? journal(queue) : whole(principal, queue.destination(), false);
    }

    QueueStatus status(Principal principal, Subject subject) {
        return status(principal, subject, figuresOf(List.of(subject)));
    }

    private Figures figuresOf(List<Subject> subjects) {
        return new Figures(
                store,
                catalogue.occupancy(),
                doubts,
                subjects.stream().flatMap(subject -> subject.parts().stream()).toList());
    }

    private QueueStatus status(Principal principal, Subject subject, Figures figures) {
        long now = clock.millis();
        List<LiveQueue> parts = subject.parts();
        List<Census> counts = parts.stream().map(figures::census).toList();
        List<Census> inTransit = parts.stream().map(figures::inTransit).toList();
        OutgoingQueue outgoing = outgoingOf(subject, figures);
        long bytes = sum(parts, figures::quotaBytes);
        QueueSettings settings = subject.destination().settings();
        long quota = subject.kind() == QueueStatus.Kind.JOURNAL ? settings.journalMaxBytes() : settings.maxBytes();
        OptionalLong oldest = Stream.concat(counts.stream(), inTransit.stream())
                .flatMapToLong(census -> census.waitingSince().stream())
                .min();
        List<QueueStatus.Totals> each =
                parts.stream().map(queue -> queue.activity().totals()).toList();
        var totals = new QueueStatus.Totals(
                sum(each, QueueStatus.Totals::entered),
                sum(each, QueueStatus.Totals::consumed),
                sum(each, QueueStatus.Totals::failedAttempts),
                sum(each, QueueStatus.Totals::deadLettered),
                sum(each, QueueStatus.Totals::dropped));
        long since = Math.max(startedAt - 1, now - RATE_MILLIS);
        double seconds = Math.max(Trend.INTERVAL_MILLIS, now - since) / 1000.0;
        Sample before = sample(
                Instant.ofEpochMilli(since),
                parts,
                queue -> queue.activity().trend.at(since));
        return new QueueStatus(
                subject.name(),
                subject.kind(),
                subject.destination().address().name(),
                settings.label(),
                settings.isPublic(),
                settings.sendEnabled(),
                settings.receiveEnabled(),
                sum(counts, Census::depth) + sum(inTransit, Census::depth),
                sum(counts, Census::ready),
                sum(counts, Census::held) + sum(inTransit, Census::depth),
                sum(counts, census -> census.scheduled() + census.retrying()),
                sum(counts, Census::blocked),
                sum(counts, Census::charged),
                sum(counts, census -> Findings.deadLettersIn(subject.destination(), census)),
                bytes,
                quota == Quantities.UNLIMITED ? null : quota,
                (int) sum(parts, figures::consumers),
                oldest.isEmpty() ? null : Instant.ofEpochMilli(findings.known(oldest.getAsLong())),
                (totals.entered() - before.entered()) / seconds,
                (totals.consumed() - before.consumed()) / seconds,
                totals,
                subject.kind() == QueueStatus.Kind.TOPIC || parts.isEmpty()
                        ? List.of()
                        : findings.of(principal, parts.get(0), outgoing, figures, (double) bytes / quota, now),
                outgoing);
    }

    private @Nullable OutgoingQueue outgoingOf(Subject subject, Figures figures) {
        if (subject.kind() != QueueStatus.Kind.OUTGOING || subject.parts().isEmpty()) {
            return null;
        }
        LiveQueue queue = subject.parts().get(0);
        return abroad.outgoing(queue, figures.census(queue), figures.inTransit(queue));
    }

    private List<Subject> subjectsOf(Principal principal, DestinationDefinition destination, Map<Long, Size> journals) {
        // Alerts on a topic need its subscribers' figures, and "configure" is too much to give a scraper.
        Subject whole = whole(principal, destination, gate.allows(principal, Right.MONITOR, Acls.NODE));
        List<Subject> subjects = new ArrayList<>(List.of(whole));
        boolean isTopic = whole.kind() == QueueStatus.Kind.TOPIC;
        if (isTopic) {
            List<SubscriptionDefinition> durable = catalogue.subscriptionsOf(destination.address()).stream()
                    .filter(one -> one.terms().durable())
                    .toList();
            Map<String, Long> uses = durable.stream()
                    .collect(Collectors.groupingBy(SubscriptionDefinition::name, Collectors.counting()));
            Map<Long, LiveQueue> seen = whole.parts().stream().collect(Collectors.toMap(LiveQueue::id, queue -> queue));
            for (SubscriptionDefinition one : durable) {
                LiveQueue queue = seen.get(one.queueId());
                if (queue != null) {
                    subjects.add(subscriber(
                            queue, uses.getOrDefault(one.name(), 0L) > 1 ? one.qualifiedName() : one.name()));
                }
            }
        }
        LiveQueue journal = catalogue.queues().find(LiveQueue.Role.JOURNAL.idIn(destination));
        if (journal != null
                && (destination.settings().journal()
                        || requireNonNull(journals.get(journal.id())).depth() > 0)
                && (!isTopic
                        || gate.allows(
                                principal,
                                Right.CONFIGURE,
                                destination.address().name()))) {
            subjects.add(journal(journal));
        }
        return subjects;
    }

    private Subject whole(Principal principal, DestinationDefinition destination, boolean everySubscriber) {
        Address address = destination.address();
        if (address.kind() == Address.Kind.QUEUE) {
            QueueStatus.Kind local = destination.isSystem() ? QueueStatus.Kind.SYSTEM : QueueStatus.Kind.QUEUE;
            QueueStatus.Kind kind = address.isRemote() ? QueueStatus.Kind.OUTGOING : local;
            return new Subject(address.name(), kind, destination, live(Stream.of(destination.id())));
        }
        boolean all = everySubscriber || gate.allows(principal, Right.CONFIGURE, address.name());
        return new Subject(
                address.name(),
                QueueStatus.Kind.TOPIC,
                destination,
                live(catalogue.subscriptionsOf(address).stream()
                        .filter(one -> all || principal.isOfFamily(one.owner()))
                        .map(SubscriptionDefinition::queueId)));
    }

    private List<LiveQueue> live(Stream<Long> ids) {
        return ids.flatMap(id -> Stream.ofNullable(catalogue.queues().find(id))).toList();
    }

    private static Subject subscriber(LiveQueue queue, String name) {
        return new Subject(
                queue.origin().name() + ";subscriber;" + name,
                QueueStatus.Kind.SUBSCRIBER,
                queue.destination(),
                List.of(queue));
    }

    private static Subject journal(LiveQueue queue) {
        return new Subject(
                queue.origin().name() + ";journal", QueueStatus.Kind.JOURNAL, queue.destination(), List.of(queue));
    }

    private Map<LiveQueue, Trend.Point> pointsOf(List<LiveQueue> queues) {
        // Read first, so that an entry which the depth lacks is also missing from them, and the next sampling looks
        // again.
        Map<LiveQueue, QueueStatus.Totals> totals = queues.stream()
                .collect(Collectors.toMap(
                        queue -> queue, queue -> queue.activity().totals()));
        Map<Long, Size> sizes =
                store.sizes(queues.stream().flatMap(Figures::idsOf).toList());
        return queues.stream()
                .collect(Collectors.toMap(
                        queue -> queue,
                        queue -> pointOf(
                                requireNonNull(totals.get(queue)),
                                Figures.idsOf(queue)
                                        .mapToLong(id ->
                                                requireNonNull(sizes.get(id)).depth())
                                        .sum())));
    }

    private static Trend.Point pointOf(QueueStatus.Totals totals, long depth) {
        return new Trend.Point(depth, totals.entered(), totals.consumed());
    }

    private static Sample sample(Instant at, List<LiveQueue> parts, Function<LiveQueue, Trend.Point> point) {
        Trend.Point sum = parts.stream().map(point).reduce(Trend.Point.NONE, Trend.Point::plus);
        return new Sample(at, sum.depth(), sum.entered(), sum.consumed());
    }

    private static <T> long sum(List<T> items, ToLongFunction<T> figure) {
        return items.stream().mapToLong(figure).sum();
    }
}
