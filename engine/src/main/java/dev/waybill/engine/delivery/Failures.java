package dev.waybill.engine.delivery;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.audit.Traffic;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.catalogue.SubscriptionName;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.DeadLetter;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.protection.Payloads;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Store;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** What becomes of a message that fails or expires: another attempt, or a dead letter. */
public final class Failures {
    private static final Logger LOG = System.getLogger(Failures.class.getName());
    private static final int EXPIRED_PER_SWEEP = 1000;
    private static final int BATCH_BYTES = 8 << 20;
    private static final int DETAIL_CHARS = 2000;

    private final Store store;
    private final Catalogue catalogue;
    private final Payloads payloads;
    private final Traffic traffic;
    private final InstantSource clock;
    private final Set<Long> lockedQueues = ConcurrentHashMap.newKeySet();

    public Failures(Store store, Catalogue catalogue, Payloads payloads, Traffic traffic, InstantSource clock) {
        this.traffic = traffic;
        this.store = store;
        this.catalogue = catalogue;
        this.payloads = payloads;
        this.clock = clock;
    }

    /** Settles a claim whose delivery failed. The entry holds the counts as they are now. */
    void retryOrBury(Claim claim, Entry entry, ConsumerKind kind, @Nullable String failure) {
        LiveQueue queue = catalogue.queues().find(entry.queue());
        if (queue == null) {
            store.release(claim, 0, false);
            return;
        }
        QueueSettings settings = rules(queue, kind);
        if (entry.attempts() >= settings.maxAttempts()) {
            buryExhausted(queue, settings, claim, entry, failure);
        } else {
            long delayMillis = kind.isBean() ? backOffMillis(settings, entry.attempts()) : 0;
            store.release(claim, delayMillis == 0 ? 0 : clock.millis() + delayMillis, false);
        }
    }

    /** Settles a claim that must not be delivered, and returns whether it was one. */
    boolean buryIfDead(LiveQueue queue, Claim claim, ConsumerKind kind) {
        Entry entry = claim.entry();
        if (entry.envelope().isExpired(clock.millis())) {
            commitOrRelease(List.of(claim), batch -> expire(batch, claim));
            return true;
        }
        // The process ended during its last attempt.
        if (entry.attempts() > 0 && entry.attempts() >= rules(queue, kind).maxAttempts()) {
            buryExhausted(queue, rules(queue, kind), claim, entry, null);
            return true;
        }
        return false;
    }

    /** Removes some expired messages, consumer or no consumer, and returns whether there may be more. */
    public boolean sweepExpired() {
        Deque<Claim> expired = new ArrayDeque<>(store.claimExpired(clock.millis(), EXPIRED_PER_SWEEP));
        boolean more = expired.size() == EXPIRED_PER_SWEEP;
        try {
            while (!expired.isEmpty()) {
                List<Claim> some = new ArrayList<>();
                for (long bytes = 0; !expired.isEmpty() && bytes < BATCH_BYTES; ) {
                    bytes += expired.getFirst().entry().sizeBytes();
                    some.add(expired.removeFirst());
                }
                commitOrRelease(some, batch -> some.forEach(claim -> expireUnlessLocked(batch, claim)));
            }
        } finally {
            expired.forEach(claim -> store.release(claim, 0, false));
        }
        return more;
    }

    /** Nothing leaves the system's dead-letter queue by failing, whatever a consumer's own rules say. */
    private QueueSettings rules(LiveQueue queue, ConsumerKind kind) {
        QueueSettings rules = kind.rules(catalogue.settings(queue));
        return queue.origin().equals(Catalogue.SYSTEM_DEAD_LETTERS) ? rules.withMaxAttempts(Integer.MAX_VALUE) : rules;
    }

    private static long backOffMillis(QueueSettings settings, int attempts) {
        double doubled = Math.scalb((double) settings.firstRetryDelay().toMillis(), attempts - 1);
        return (long) Math.min(doubled, (double) settings.maxRetryDelay().toMillis());
    }

    private void buryExhausted(
            LiveQueue queue, QueueSettings rules, Claim claim, Entry entry, @Nullable String failure) {
        String detail = "Failed " + entry.attempts() + (entry.attempts() == 1 ? " attempt" : " attempts");
        commitOrRelease(
                List.of(claim),
                batch -> bury(
                        batch, queue, rules, claim, entry, DeadLetters.Reason.ATTEMPTS_EXHAUSTED, detail, failure));
        // The failure's text may hold the message's content, so it goes with the dead letter and not to the log.
        LOG.log(
                Level.WARNING,
                () -> "A message in %s failed %d attempts and is now a dead letter".formatted(queue, entry.attempts()));
    }

    /** A message whose key is missing stays claimed until a restart, or every sweep would stop at it. */
    private void expireUnlessLocked(Batch batch, Claim claim) {
        try {
            expire(batch, claim);
        } catch (WaybillException e) {
            if (e.code() != ErrorCode.KEY_UNAVAILABLE) {
                throw e;
            }
            if (lockedQueues.add(claim.entry().queue())) {
                LOG.log(Level.ERROR, "Expired messages are kept where they are. " + e.getMessage());
            }
        }
    }

    private void expire(Batch batch, Claim claim) {
        Entry entry = claim.entry();
        LiveQueue queue = catalogue.queues().find(entry.queue());
        if (queue == null) {
            batch.remove(claim);
        } else if (entry.envelope().express() || queue.isTemporary()) {
            if (catalogue.settings(queue).audited()) {
                Payloads.Opened opened = payloads.open(queue, claim, batch);
                if (opened == null) {
                    return;
                }
                traffic.dropped(batch, queue, opened::stored);
            }
            batch.remove(claim);
            queue.dropped().increment();
        } else {
            String detail =
                    "Expired at " + Instant.ofEpochMilli(entry.envelope().expiresAt());
            bury(batch, queue, catalogue.settings(queue), claim, entry, DeadLetters.Reason.EXPIRED, detail, null);
        }
    }

    private void bury(
            Batch batch,
            LiveQueue queue,
            QueueSettings rules,
            Claim claim,
            Entry entry,
            DeadLetters.Reason reason,
            String cause,
            @Nullable String failure) {
        Payloads.Opened opened = payloads.open(queue, claim, batch);
        if (opened == null) {
            return;
        }
        StoredMessage stored = opened.stored();
        // A failure's text may quote a body that only its recipients may read.
        String detail = failure == null || stored.message().isEnveloped() ? cause : cause + "; the last: " + failure;
        DeadLetter first = stored.deadLetter();
        DeadLetter letter;
        Address target;
        if (first == null) {
            SubscriptionName subscription = queue.subscription();
            letter = new DeadLetter(
                    reason,
                    storable(detail),
                    queue.origin().name(),
                    subscription == null ? null : subscription.name(),
                    clock.millis(),
                    entry.attempts());
            target = Address.queue(rules.deadLetterQueue());
        } else {
            // Twice dead: it keeps its first story, and goes where no chain of dead-letter queues can loop.
            String story = first.detail() + "\nThen in " + queue + ": " + storable(detail);
            letter = new DeadLetter(
                    first.reason(), story, first.origin(), first.subscription(), first.at(), first.attempts());
            target = Catalogue.SYSTEM_DEAD_LETTERS;
        }
        Payloads.Packed dead = payloads.packDeadLetter(target, stored.with(letter), opened.sealed());
        traffic.buried(batch, queue, stored, reason, target);
        batch.move(
                claim,
                dead.payload(),
                dead.envelope(),
                catalogue.existingQueue(target).id());
    }

    /** An exception's text is anybody's: it is cut to size, and a broken surrogate becomes a question mark. */
    private static String storable(String detail) {
        String cut = detail.substring(0, Math.min(detail.length(), DETAIL_CHARS));
        return new String(cut.getBytes(UTF_8), UTF_8);
    }

    private void commitOrRelease(List<Claim> claims, Consumer<Batch> fill) {
        var batch = new Batch();
        try {
            fill.accept(batch);
        } catch (RuntimeException | Error e) {
            claims.forEach(claim -> store.release(claim, 0, false));
            throw e;
        }
        store.commit(batch).await();
    }
}
