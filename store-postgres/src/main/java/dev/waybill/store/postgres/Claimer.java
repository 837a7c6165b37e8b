package dev.waybill.store.postgres;

import static java.util.Objects.requireNonNull;

import dev.waybill.engine.store.Claim;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Claims the next entries of queues. All consumers that ask at once share one statement. Thread-safe. */
final class Claimer {
    private static final String NEXT =
            "SELECT * FROM waybill.claim_next(?, ?, ?, ?, ?::int8multirange, ?::waybill.mark)";

    private static final int MOST_IN_A_TRIP = 32;

    /** A mark is of no use for longer. */
    private static final Duration REMEMBERED_FOR = Duration.ofSeconds(30);

    private final Database database;
    private final Session session;
    private final Claims claims;
    private final Reports reports;
    private final Combiner<Request> combiner = new Combiner<>(this::claimForAll);
    private final Map<Long, Head> heads = new ConcurrentHashMap<>();

    private final Queue<Request> refills = new ConcurrentLinkedQueue<>();
    private final Routine refiller = new Routine("waybill-postgresql-read-ahead", this::refill, () -> {});

    private static final class Request extends Combiner.Job {
        final Head head;

        /** False if it only refills what is read ahead. */
        final boolean awaited;

        @Nullable
        Held claim;

        Request(Head head, boolean awaited) {
            this.head = head;
            this.awaited = awaited;
        }

        @Override
        long weight() {
            return Combiner.FULL_WEIGHT / MOST_IN_A_TRIP;
        }
    }

    /** One queue's part in a trip. */
    private static final class Ask {
        final Head head;
        final List<Request> waiting = new ArrayList<>();
        final List<Held> taken = new ArrayList<>();
        int wanted;
        Head.@Nullable Place place;

        Ask(Head head) {
            this.head = head;
        }
    }

    Claimer(Database database, Session session, Claims claims, Reports reports) {
        this.database = database;
        this.session = session;
        this.claims = claims;
        this.reports = reports;
        reports.setFollower((queue, lowestId) -> {
            Head head = heads.get(queue);
            if (head != null) {
                head.ahead.noteReady(lowestId);
            }
        });
    }

    @Nullable
    Claim next(long queue) {
        database.requireOpen();
        Head head = heads.computeIfAbsent(queue, Head::new);
        head.ahead.noteRequest();
        Held early = head.ahead.next();
        if (early != null) {
            if (head.ahead.wantsRefill() && head.refilling.compareAndSet(false, true)) {
                refills.add(new Request(head, false));
                refiller.wake();
            }
            return early;
        }
        var request = new Request(head, true);
        combiner.add(request);
        combiner.await(request);
        request.throwIfFailed();
        return request.claim;
    }

    /** In a trip of its own. */
    List<Claim> many(long queue, int most) {
        Head head = heads.computeIfAbsent(queue, Head::new);
        List<Request> requests =
                Stream.generate(() -> new Request(head, true)).limit(most).toList();
        claimForAll(requests);
        return requests.stream()
                .<Claim>flatMap(request -> Stream.ofNullable(request.claim))
                .toList();
    }

    void giveBackAhead(long queue) {
        Head head = heads.get(queue);
        if (head != null) {
            whileStill(List.of(head), () -> claims.releaseUnused(head.ahead.takeAll()));
        }
    }

    /** Gives back what was read ahead for consumers that have slowed down, and forgets idle queues. */
    void tidy() {
        for (Head head : heads.values()) {
            if (head.ahead.isStale()) {
                whileStill(List.of(head), () -> claims.releaseUnused(head.ahead.takeIfStale()));
            }
        }
        heads.values().removeIf(head -> head.ahead.retireIfIdleFor(REMEMBERED_FOR));
    }

    Routine refiller() {
        return refiller;
    }

    /** A mark at which the queue had nothing ready, if its consumers are racing for so many new entries. Else null. */
    @Nullable
    String markIfAwaited(long queue, int entries) {
        Head head = heads.get(queue);
        Head.Place place = head == null ? null : head.place(database.breaks());
        return head != null
                        && place != null
                        && place.isEmpty()
                        && head.ahead.hasRoomFor(entries)
                        && !reports.isFollowed(queue)
                ? place.mark()
                : null;
    }

    /** For entries that were added already claimed. Returns those that it will not keep. */
    List<Held> keepAhead(long queue, List<Held> added) {
        Head head = heads.get(queue);
        return head == null ? added : head.ahead.add(added);
    }

    private void refill() {
        Request request = refills.poll();
        if (request == null) {
            LockSupport.park();
            return;
        }
        combiner.add(request);
        combiner.await(request);
        request.head.refilling.set(false);
    }

    private static void whileStill(List<Head> heads, Runnable work) {
        List<Head> inOrder = heads.stream()
                .distinct()
                .sorted(Comparator.comparingLong(head -> head.queue))
                .toList();
        inOrder.forEach(head -> head.moving.lock());
        try {
            work.run();
        } finally {
            inOrder.forEach(head -> head.moving.unlock());
        }
    }

    private void claimForAll(List<Request> requests) {
        whileStill(requests.stream().map(request -> request.head).toList(), () -> serve(requests));
    }

    private void serve(List<Request> requests) {
        Map<Long, Ask> asks = new LinkedHashMap<>();
        for (Request request : requests) {
            // The trip that it waited for may have brought enough.
            request.claim = request.awaited ? request.head.ahead.next() : null;
            if (request.awaited ? request.claim == null : request.head.ahead.wantsRefill()) {
                Ask ask = asks.computeIfAbsent(request.head.queue, queue -> new Ask(request.head));
                if (request.awaited) {
                    ask.waiting.add(request);
                }
            }
        }
        if (asks.isEmpty()) {
            return;
        }
        for (Ask ask : asks.values()) {
            claims.releaseUnused(ask.head.ahead.takeIfStale());
            ask.wanted = ask.waiting.size() + ask.head.ahead.beginFill();
        }
        try {
            claims.acquire(() -> claim(asks));
        } catch (RuntimeException | Error e) {
            asks.values().forEach(ask -> ask.head.ahead.failFill());
            // The failure is that of every request, so nobody gets these.
            claims.owe(requests.stream()
                    .flatMap(request -> Stream.ofNullable(request.claim))
                    .toList());
            throw e;
        }
        asks.values().forEach(this::shareOut);
    }

    private void shareOut(Ask ask) {
        Head.Place place = requireNonNull(ask.place);
        ask.taken.sort(Comparator.comparingLong(claim -> claim.entry().id()));
        int given = Math.min(ask.taken.size(), ask.waiting.size());
        for (int i = 0; i < given; i++) {
            ask.waiting.get(i).claim = ask.head.ahead.orEarlier(ask.taken.get(i));
        }
        List<Held> spare = ask.taken.subList(given, ask.taken.size());
        // What lies before the last that was taken is another transaction's.
        long firstLeft = spare.isEmpty()
                ? place.lowestId()
                : Math.max(place.lowestId(), spare.get(spare.size() - 1).entry().id());
        claims.releaseUnused(ask.head.ahead.endFill(spare, firstLeft));
        ask.head.setPlace(place);
        if (given < ask.waiting.size() && !place.isEmpty()) {
            // Another transaction has locked what is left, and the ledger will not say if it rolls back.
            reports.remindLater(ask.head.queue, place.places());
        } else if (!spare.isEmpty()) {
            // A consumer that found nothing may have gone to sleep before these came.
            reports.ring(ask.head.queue);
        }
    }

    private List<Held> claim(Map<Long, Ask> asks) {
        return database.retrying(connection -> {
            long breaks = database.breaks();
            asks.values().forEach(ask -> ask.taken.clear());
            statement(List.copyOf(asks.values()), breaks).query(connection, row -> {
                Ask ask = requireNonNull(asks.get(row.getLong(1)));
                String mark = row.getString(Rows.AFTER_ENTRY + 4);
                if (mark == null) {
                    ask.taken.add(Held.read(database, row));
                } else {
                    ask.place = new Head.Place(row.getString(Rows.AFTER_ENTRY + 3), mark, breaks);
                }
                return true;
            });
            return asks.values().stream().flatMap(ask -> ask.taken.stream()).toList();
        });
    }

    /** One statement for each number of queues stays prepared, and is cheaper than one that takes arrays. */
    private Sql statement(List<Ask> asks, long breaks) {
        List<@Nullable Object> values = new ArrayList<>();
        for (Ask ask : asks) {
            Head.Place place = ask.head.place(breaks);
            values.addAll(List.of(session.id(), ask.head.queue, ask.wanted, ask.waiting.size()));
            values.add(place == null ? null : place.places());
            values.add(place == null ? null : place.mark());
        }
        return new Sql(String.join(" UNION ALL ", Collections.nCopies(asks.size(), NEXT)), values);
    }
}
