package dev.waybill.engine.delivery;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.MessageEvent;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Receipts;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.effects.Burial;
import dev.waybill.engine.effects.Effects;
import dev.waybill.engine.effects.FailedAttempts;
import dev.waybill.engine.effects.History;
import dev.waybill.engine.effects.InTransit;
import dev.waybill.engine.effects.Landings;
import dev.waybill.engine.effects.Summary;
import dev.waybill.engine.protection.Payloads;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Settlement;
import dev.waybill.engine.store.Store;
import dev.waybill.log.Warnings;
import dev.waybill.security.Names;
import dev.waybill.security.Principal;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.InstantSource;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What becomes of a message that fails or expires: another attempt, or a dead letter. */
public final class Failures {
    private static final Logger LOG = System.getLogger(Failures.class.getName());
    private static final int EXPIRED_PER_SWEEP = 1000;

    private final Warnings warnings = new Warnings(Failures.class);
    private final Store store;
    private final Catalogue catalogue;
    private final Payloads payloads;
    private final Effects effects;
    private final InstantSource clock;
    private final Set<Long> lockedQueues = ConcurrentHashMap.newKeySet();

    public Failures(Store store, Catalogue catalogue, Payloads payloads, Effects effects, InstantSource clock) {
        this.store = store;
        this.catalogue = catalogue;
        this.payloads = payloads;
        this.effects = effects;
        this.clock = clock;
    }

    /** Settles a claim whose delivery failed, and has used this many attempts. */
    void retryOrBury(
            LiveQueue queue,
            Claim claim,
            Summary message,
            int attempts,
            ConsumerKind kind,
            FailedAttempts.Ending ending) {
        QueueSettings rules = rules(queue, kind);
        if (queue.isDeleted()) {
            store.release(claim, 0, false);
        } else if (attempts >= rules.maxAttempts()) {
            buryExhausted(queue, rules, claim, attempts, ending);
        } else {
            long delayMillis = kind.isBean() || rules.delaysSessionRetries() ? backOffMillis(rules, attempts) : 0;
            try {
                if (queue.isOrdinary()) {
                    effects.attempts().note(queue, claim, message, attempts, ending);
                }
            } finally {
                store.release(claim, delayMillis == 0 ? 0 : clock.millis() + delayMillis, false);
            }
        }
    }

    /** Settles a claim that must not be delivered, and returns whether it was one. */
    boolean buryIfDead(LiveQueue queue, Claim claim, ConsumerKind kind) {
        Entry entry = claim.entry();
        if (entry.envelope().expiresAt() != 0 && entry.envelope().isExpired(clock.millis())) {
            Settlement.each(store, List.of(claim), this::expire);
            return true;
        }
        // The process ended during its last attempt.
        if (entry.attempts() > 0 && entry.attempts() >= rules(queue, kind).maxAttempts()) {
            buryExhausted(queue, rules(queue, kind), claim, entry.attempts(), null);
            return true;
        }
        return false;
    }

    /** Has the batch make a dead letter of a message that its consumer rejects in this attempt. */
    void reject(Batch batch, LiveQueue queue, Claim claim, int attempt, ConsumerKind kind, String reason) {
        bury(
                batch,
                queue,
                rules(queue, kind),
                claim,
                Receipts.Kind.RECEIVE_REJECTED,
                opened -> new Burial.Cause(
                        DeadLetters.Reason.REJECTED,
                        "Rejected",
                        reason,
                        attempt,
                        effects.attempts().tell(batch, queue, claim, Summary.of(opened), attempt - 1, null)));
    }

    /** Removes some expired messages, consumer or no consumer, and returns whether there may be more. */
    public boolean sweepExpired() {
        List<Claim> expired = store.claimExpired(clock.millis(), EXPIRED_PER_SWEEP);
        Settlement.each(store, expired, this::expireUnlessLocked);
        return expired.size() == EXPIRED_PER_SWEEP;
    }

    /** Nothing leaves a journal or the system's queues by failing, whatever a consumer's own rules say. */
    private static QueueSettings rules(LiveQueue queue, ConsumerKind kind) {
        QueueSettings rules = kind.rules(queue.destination().settings());
        return queue.isOrdinary() ? rules : rules.withMaxAttempts(Integer.MAX_VALUE);
    }

    /** The wait after so many attempts have failed. */
    public static long backOffMillis(QueueSettings settings, int attempts) {
        double doubled = Math.scalb((double) settings.firstRetryDelay().toMillis(), attempts - 1);
        return (long) Math.min(doubled, (double) settings.maxRetryDelay().toMillis());
    }

    private void buryExhausted(
            LiveQueue queue, QueueSettings rules, Claim claim, int attempts, FailedAttempts.@Nullable Ending ending) {
        Settlement.each(
                store,
                List.of(claim),
                (batch, same) -> bury(
                        batch,
                        queue,
                        rules,
                        claim,
                        Receipts.Kind.RECEIVE_REJECTED,
                        opened -> new Burial.Cause(
                                DeadLetters.Reason.ATTEMPTS_EXHAUSTED,
                                "Failed " + attempts + (attempts == 1 ? " attempt" : " attempts"),
                                ending == null ? null : ending.failure(),
                                attempts,
                                effects.attempts().tell(batch, queue, claim, Summary.of(opened), attempts, ending))));
        // The failure's text may hold the message's content, so it goes with the dead letter and not to the log.
        warnings.warn(
                "A message in %s failed %d %s and is now a dead letter. Read the cause with 'waybill dead-letter show', mend it, and run: waybill dead-letter replay %s"
                        .formatted(
                                queue,
                                attempts,
                                attempts == 1 ? "attempt" : "attempts",
                                Names.shellWord(queue.origin().name())));
    }

    /** A message whose key is missing stays claimed until a restart, or every sweep would stop at it. */
    private void expireUnlessLocked(Batch batch, Claim claim) {
        int putsBefore = batch.puts().size();
        try {
            expire(batch, claim);
        } catch (WaybillException e) {
            if (e.code() != ErrorCode.KEY_UNAVAILABLE || batch.puts().size() > putsBefore) {
                throw e;
            }
            if (lockedQueues.add(claim.entry().queue())) {
                LOG.log(
                        Level.ERROR,
                        "Expired messages are kept where they are until their key is back and Waybill is restarted. "
                                + e.getMessage());
            }
        }
    }

    private void expire(Batch batch, Claim claim) {
        LiveQueue queue = catalogue.queue(claim.entry().queue());
        int attempts = claim.entry().attempts();
        if (queue == null) {
            removeOrphan(batch, claim);
        } else if (queue.role() == LiveQueue.Role.IN_TRANSIT) {
            new Landings(catalogue, payloads, effects)
                    .unanswered(batch, queue.destination(), claim, Receipts.Kind.REACH_QUEUE_TIMEOUT, "its time ended");
        } else if (queue.role() != LiveQueue.Role.MESSAGES) {
            batch.remove(claim);
        } else {
            bury(
                    batch,
                    queue,
                    queue.destination().settings(),
                    claim,
                    Receipts.Kind.RECEIVE_TIMEOUT,
                    opened -> Burial.Cause.expiry(
                            opened.stored(),
                            attempts,
                            effects.attempts().tell(batch, queue, claim, Summary.of(opened), attempts, null)));
        }
    }

    /** Removes a message whose queue is gone, with the receipt that it may be owed. */
    public void removeOrphan(Batch batch, Claim claim) {
        LiveQueue deleted = catalogue.tombstones().find(claim.entry().queue());
        Payloads.Opened opened = deleted == null ? null : openOrphan(deleted, claim);
        if (deleted != null && opened != null) {
            effects.receipts().negative(batch, Receipts.Kind.QUEUE_DELETED, opened);
            DestinationDefinition topic = catalogue.named(deleted.origin().name());
            if (topic != null && topic.id() == deleted.destination().id()) {
                var line = new History.Line(
                        MessageEvent.Kind.PURGED, Principal.OWNER.name(), 0, "Its subscription was deleted", "");
                effects.history().add(batch, topic, deleted.subscriptionName(), Summary.of(opened), line);
            }
        }
        batch.remove(claim);
    }

    private Payloads.@Nullable Opened openOrphan(LiveQueue deleted, Claim claim) {
        return deleted.id() == LiveQueue.Role.IN_TRANSIT.idIn(deleted.destination())
                ? InTransit.openIfFit(payloads, deleted.destination(), claim.payload())
                : payloads.openIfFit(deleted, claim);
    }

    private void bury(
            Batch batch,
            LiveQueue queue,
            QueueSettings rules,
            Claim claim,
            Receipts.Kind receipt,
            Function<Payloads.Opened, Burial.Cause> cause) {
        Payloads.Opened opened = payloads.open(queue, claim, batch);
        if (opened != null) {
            effects.burial().add(batch, queue, rules, opened, cause.apply(opened));
            effects.receipts().negative(batch, receipt, opened);
            batch.remove(claim);
        }
    }
}
