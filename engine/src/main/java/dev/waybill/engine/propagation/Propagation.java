package dev.waybill.engine.propagation;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.operate.Diagnosis;
import dev.waybill.engine.Readers;
import dev.waybill.engine.catalogue.Activity;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.catalogue.SubscriptionDefinition;
import dev.waybill.engine.delivery.Front;
import dev.waybill.engine.delivery.Machinery;
import dev.waybill.engine.delivery.Pauses;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.send.Forwards;
import dev.waybill.engine.store.Standing;
import dev.waybill.engine.store.Store;
import dev.waybill.log.Warnings;
import dev.waybill.security.Names;
import dev.waybill.security.Principal;
import java.time.Instant;
import java.time.InstantSource;
import java.util.concurrent.atomic.AtomicBoolean;
import org.jspecify.annotations.Nullable;

/** One subscriber's moves. Of the servers that share a store, only the one that holds its post makes them. */
final class Propagation implements Activity.Reader {
    private static final Warnings WARNINGS = new Warnings(Propagation.class);
    private static final int LARGEST_BATCH = 256;
    private static final int MAX_SHOWN_CHARS = 2_000;

    final LiveQueue queue;
    final String postName;

    /** Set while it waits for a worker, or has one. */
    final AtomicBoolean busy = new AtomicBoolean();

    private final Store store;
    private final InstantSource clock;
    private final Catalogue catalogue;
    private final Readers readers;
    private final Forwards forwards;
    private final Standing post;
    private final Instant since;
    private volatile SubscriptionDefinition tried;
    private volatile long emptyAtNews = -1;
    private volatile boolean standingBy;
    private volatile boolean ended;
    private volatile @Nullable Holdup holdup;
    private volatile long pauseMillis;
    private int batchSize = LARGEST_BATCH;

    Propagation(
            Machinery machinery,
            Catalogue catalogue,
            Readers readers,
            Forwards forwards,
            LiveQueue queue,
            SubscriptionDefinition subscriber) {
        store = machinery.store();
        clock = machinery.clock();
        this.catalogue = catalogue;
        this.readers = readers;
        this.forwards = forwards;
        this.queue = queue;
        tried = subscriber;
        postName = "propagation/" + queue.id();
        post = new Standing(store.peers(), postName, true);
        since = clock.instant();
    }

    /** It does not call the store. A clock that stepped back ends a pause, rather than stretch it. */
    boolean isDue() {
        Holdup last = holdup;
        if (!tried.equals(catalogue.propagating().get(queue.id()))) {
            return true;
        } else if (last != null) {
            return Math.abs(clock.millis() - last.at().toEpochMilli()) >= pauseMillis;
        }
        return !standingBy && news() != emptyAtNews;
    }

    boolean isStandingBy() {
        return standingBy;
    }

    /** The other server has left its post. */
    void stopStandingBy() {
        emptyAtNews = -1;
        standingBy = false;
    }

    @Nullable
    Holdup holdup() {
        return holdup;
    }

    /** Makes one move, and returns whether to make another at once. */
    synchronized boolean step() {
        var move = new Move(store, forwards);
        try {
            boolean more = attempt(move);
            resume();
            return more;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException | Error e) {
            // Those before a refused message still go, and a target that is nearly full takes what fits.
            boolean fewerMayGo = batchSize > 1 && move.lastId() != null;
            batchSize = 1;
            if (fewerMayGo) {
                return true;
            }
            holdUp(move, e);
        }
        return false;
    }

    /** Returns once no move is under way. */
    synchronized void end() {
        ended = true;
        post.end();
        resume();
    }

    boolean hasEnded() {
        return ended;
    }

    /** While it is held up, operators see it as a consumer that has said 'not now'. */
    @Override
    public Diagnosis.OpenConsumer describe() {
        return new Diagnosis.OpenConsumer(tried.owner(), since, "", true, null);
    }

    private boolean attempt(Move move) throws InterruptedException {
        catalogue.catchUp();
        SubscriptionDefinition subscriber = catalogue.propagating().get(queue.id());
        String target = subscriber == null ? null : subscriber.target();
        if (subscriber == null || target == null || queue.isDeleted()) {
            end();
            return false;
        }
        tried = subscriber;
        standingBy = !post.take();
        if (standingBy) {
            return false;
        }
        Principal owner = Principal.parse(subscriber.owner());
        long news = news();
        var front = new Front(store, queue.id(), batchSize);
        emptyAtNews = -1;
        try (Receiver receiver = readers.propagate(owner, queue, front, post)) {
            forwards.requireReady(owner, queue.destination().settings(), target);
            move.run(receiver, owner, target, fanOut());
            String obstacle = receiver.whyPaused();
            if (obstacle != null && move.lastId() == null) {
                throw new WaybillException(ErrorCode.FULL, "It cannot receive, because " + obstacle);
            }
        }
        if (front.isHeldUp()) {
            throw new WaybillException(ErrorCode.IN_USE, "It waits for a message that an earlier reader still holds");
        } else if (front.isEmpty()) {
            emptyAtNews = news;
            return false;
        }
        batchSize = Math.min(2 * batchSize, LARGEST_BATCH);
        return true;
    }

    /** It changes when a message enters the queue, due or not, and when receiving is resumed. */
    private long news() {
        return queue.arrivals().count() + queue.activity().entered.sum();
    }

    private int fanOut() {
        return (int) Math.max(
                1,
                catalogue.subscriptionsOf(queue.origin()).stream()
                        .filter(one -> one.target() != null)
                        .count());
    }

    private void holdUp(Move move, Throwable failure) {
        boolean expected = failure instanceof WaybillException;
        String words = (expected
                        ? String.valueOf(failure.getMessage())
                        : "Waybill met a " + failure.getClass().getName())
                + (move.lastId() == null ? "" : " (at the message " + move.lastId() + ")");
        String reason =
                words.substring(0, Math.min(words.length(), MAX_SHOWN_CHARS)).replaceAll("\\p{Cc}", " ");
        long before = pauseMillis;
        pauseMillis = Pauses.after(before);
        holdup = new Holdup(reason, clock.instant());
        queue.activity().lastNotNow = new Activity.Remark(clock.millis(), tried.owner(), null, reason);
        queue.activity().readers.add(this);
        if (!expected) {
            WARNINGS.error(
                    "The " + queue
                            + " met a fault in Waybill, and will try again. If it stays held up, report this trace",
                    failure);
        } else if (pauseMillis == Pauses.LONGEST_MILLIS && before < Pauses.LONGEST_MILLIS) {
            WARNINGS.warn(
                    "The %s cannot move its messages on: %s. Mend that and it resumes; to watch it: waybill subscriber list %s"
                            .formatted(
                                    queue,
                                    reason,
                                    Names.shellWord(queue.origin().name())));
        }
    }

    private void resume() {
        holdup = null;
        pauseMillis = 0;
        queue.activity().readers.remove(this);
    }
}
