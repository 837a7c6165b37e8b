package dev.waybill.engine.delivery;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.MessageEvent;
import dev.waybill.api.Receipts;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.audit.Traffic;
import dev.waybill.engine.catalogue.Activity;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.effects.Effects;
import dev.waybill.engine.effects.FailedAttempts;
import dev.waybill.engine.effects.History;
import dev.waybill.engine.effects.Journals;
import dev.waybill.engine.effects.Summary;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.protection.Payloads;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Commit;
import dev.waybill.engine.store.Entry;
import org.jspecify.annotations.Nullable;

/**
 * A message in a consumer's hands. It is settled once: acknowledged, released, or by the transaction that it joins.
 * Until {@link #handOver} it has used no attempt.
 */
public final class Delivery {
    private final Receiver receiver;
    private final Valve.Turn turn;
    private final Claim claim;
    private final Traffic.Receipt receipt;

    private final Summary summary;
    private final Activity activity;
    private @Nullable StoredMessage stored;
    private @Nullable Entry counted;
    private @Nullable String failure;
    private @Nullable String rejection;
    /** It was sent to a consumer that may never look at it. */
    private boolean ahead;

    private boolean notNow;
    private boolean settled;
    private boolean turnEnded;

    /** A caller's transaction may have removed its entry, and only that transaction's end can settle it. */
    private boolean lent;

    Delivery(
            Receiver receiver,
            Valve.Turn turn,
            Claim claim,
            StoredMessage stored,
            Summary summary,
            Traffic.Receipt receipt) {
        this.summary = summary;
        this.receipt = receipt;
        this.receiver = receiver;
        this.turn = turn;
        this.claim = claim;
        this.stored = stored;
        activity = receiver.queue.activity();
        var hold = new Activity.Hold(
                claim.entry(),
                summary.stored(),
                receiver.consumer.name(),
                receiver.machinery.clock().millis());
        activity.holds.put(claim.entry().id(), hold);
    }

    /** Gives the message, once. A transaction may hold many deliveries, and must not hold all their bodies. */
    public synchronized StoredMessage takeMessage() {
        StoredMessage message = requireNonNull(stored, "The message was taken already");
        stored = null;
        return message;
    }

    /** Its place in its queue, as it was claimed. */
    public Entry entry() {
        return claim.entry();
    }

    public Summary summary() {
        return summary;
    }

    /** 1 for the first delivery. */
    public int deliveryCount() {
        return claim.entry().deliveries() + 1;
    }

    /** Counts the attempt. It comes before the application sees the message, so that a crash counts too. */
    public synchronized void handOver() {
        receipt.handedOver();
        counted = receiver.store.countDelivery(claim);
    }

    /**
     * Takes the place of {@link #handOver} for a consumer that is sent messages in advance. It counts a delivery and no attempt, or
     * one message that kills its consumer would take all those behind it to the dead letters.
     */
    public synchronized void sendAhead() {
        receipt.handedOver();
        counted = receiver.store.recount(claim, deliveryCount(), claim.entry().attempts());
        ahead = true;
    }

    /** Counts the attempt of one that was sent ahead, since its consumer has turned to it. */
    public synchronized void chargeAttempt() {
        if (ahead && !settled) {
            counted =
                    receiver.store.recount(claim, deliveryCount(), claim.entry().attempts() + 1);
            ahead = false;
        }
    }

    /** Takes back the delivery of one that was sent ahead, since its consumer says that it never looked. */
    public synchronized void disclaim() {
        if (ahead && !settled) {
            counted = receiver.store.recount(
                    claim, claim.entry().deliveries(), claim.entry().attempts());
        }
    }

    /** Notes what went wrong, for the dead letter if this was the last attempt. */
    public synchronized void recordFailure(String description) {
        failure = description;
    }

    /** Pauses the consumer and makes this attempt free. It can then only be released. False if it is settled. */
    public synchronized boolean notNow(String reason) {
        boolean possible = !settled && !lent;
        if (possible && !notNow) {
            notNow = true;
            receiver.pause(turn, reason, summary);
        }
        return possible;
    }

    /** Has its removal make it a dead letter. False if it is settled, or in a queue that only keeps messages. */
    public synchronized boolean reject(String reason) {
        boolean possible = !settled && !lent && receiver.queue.isOrdinary();
        if (possible) {
            rejection = reason;
        }
        return possible;
    }

    /** Makes this attempt free, as a 'not now' does, but pauses nothing. */
    public synchronized void refund() {
        notNow = true;
    }

    public synchronized boolean isNotNow() {
        return notNow;
    }

    /** Removes the message, outside any transaction. A 'not now' or an earlier release overrules it. */
    public synchronized Commit acknowledge() {
        if (notNow || settled) {
            release();
            return Commit.DURABLE;
        }
        Commit commit;
        try {
            commit = receiver.store.commit(removeIn(new Batch()));
        } catch (WaybillException e) {
            spareIfFull(e);
            throw e;
        }
        consumed();
        if (claim.entry().envelope().group() != null) {
            // The next of its group is hidden until then.
            commit.await();
        }
        return commit;
    }

    /** Gives the message back for another attempt, or makes it a dead letter. Does nothing if it is settled. */
    public synchronized void release() {
        if (settled || lent) {
            return;
        }
        settle();
        if (counted != null) {
            receipt.returned();
        }
        try {
            if (counted == null || ahead || notNow) {
                receiver.store.release(claim, 0, counted != null && !ahead);
            } else {
                activity.failedAttempts.increment();
                activity.lastFailure = receiver.remark(summary, failure);
                receiver.machinery
                        .failures()
                        .retryOrBury(
                                receiver.queue,
                                claim,
                                summary,
                                counted.attempts(),
                                receiver.kind,
                                new FailedAttempts.Ending(receiver.consumer, failure));
            }
        } finally {
            endTurn(false);
        }
    }

    /** A full disk, queue or journal is no fault of the message, and must not turn it into a dead letter. */
    void spareIfFull(WaybillException refusal) {
        if (refusal.code() == ErrorCode.FULL) {
            notNow(String.valueOf(refusal.getMessage()));
        }
    }

    synchronized void setLent(boolean value) {
        lent = value;
    }

    Claim claim() {
        return claim;
    }

    /** What its removal will add to a batch. */
    synchronized int copiedBytes() {
        return rejection != null || Journals.isKeptFor(receiver.queue)
                ? claim.entry().sizeBytes()
                : 0;
    }

    /** Adds its removal to the batch, with all that follows from that. */
    synchronized Batch removeIn(Batch batch) {
        LiveQueue queue = receiver.queue;
        Effects effects = receiver.machinery.effects();
        int attempt = claim.entry().attempts() + 1;
        receipt.consumed(batch);
        if (rejection != null) {
            receiver.machinery.failures().reject(batch, queue, claim, attempt, receiver.kind, rejection);
            return batch;
        }
        if (Journals.isKeptFor(queue)) {
            Payloads.Opened opened = receiver.machinery.payloads().open(queue, claim, batch);
            if (opened == null) {
                return batch;
            }
            effects.journals().addConsumed(batch, queue, opened, receiver.consumer);
        }
        effects.receipts().positive(batch, Receipts.Kind.RECEIVE, summary);
        effects.history()
                .add(
                        batch,
                        queue,
                        summary,
                        new History.Line(MessageEvent.Kind.CONSUMED, receiver.consumer.name(), attempt, "", ""));
        return batch.remove(claim);
    }

    synchronized void consumed() {
        settle();
        (rejection == null ? activity.consumed : activity.failedAttempts).increment();
        endTurn(true);
    }

    /** Leaves the message to the store, which alone knows what became of it. */
    synchronized void abandon() {
        if (!settled) {
            settle();
            endTurn(false);
        }
    }

    private void settle() {
        settled = true;
        activity.holds.remove(claim.entry().id());
    }

    /** Lets a paused consumer go on. A prepared probe calls this early, since its outcome may take days. */
    synchronized void endTurn(boolean succeeded) {
        if (!turnEnded) {
            turnEnded = true;
            receiver.ended(turn, succeeded);
        }
    }
}
