package dev.waybill.door.amqp;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.delivery.Delivery;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.message.Limits;
import dev.waybill.engine.store.Commit;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.apache.qpid.protonj2.engine.OutgoingDelivery;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.apache.qpid.protonj2.types.messaging.Modified;
import org.apache.qpid.protonj2.types.messaging.Outcome;
import org.apache.qpid.protonj2.types.messaging.Rejected;
import org.apache.qpid.protonj2.types.messaging.Released;
import org.apache.qpid.protonj2.types.transactions.TransactionalState;
import org.apache.qpid.protonj2.types.transport.DeliveryState;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.jspecify.annotations.Nullable;

/** Takes a queue's or a subscription's messages for a client, and holds each until the client gives its outcome. */
final class Consuming implements Feed {
    private static final long PAUSED_MILLIS = 1000;

    /** So that a revoked right or sign-in also ends a link that has nothing to receive. */
    private static final long IDLE_MILLIS = 30_000;

    /** In the order sent. */
    private final Set<Delivery> held = new LinkedHashSet<>();

    /** Those that the client will not have and that cannot be dead letters. Released, they would come straight back. */
    private final List<Delivery> unwanted = new ArrayList<>();

    private final Visit visit;
    private final Transactions transactions;
    private final Receiver receiver;
    private final boolean settled;
    private final Runnable whenClosed;
    private long seenArrivals;
    private @Nullable Runnable cancelCallback;
    private Commit lastRemoval = Commit.DURABLE;

    Consuming(Visit visit, Transactions transactions, Receiver receiver, boolean settled, Runnable whenClosed) {
        this.visit = visit;
        this.transactions = transactions;
        this.receiver = receiver;
        this.settled = settled;
        this.whenClosed = whenClosed;
    }

    @Override
    public @Nullable Item next() {
        Limits.require("Unsettled messages on one link", held.size() + unwanted.size(), Limits.TRANSACTION_MESSAGES);
        seenArrivals = receiver.arrivalCount();
        Delivery delivery = receive();
        if (delivery == null) {
            return null;
        }
        try {
            delivery.sendAhead();
        } catch (RuntimeException e) {
            delivery.release();
            throw e;
        }
        held.add(delivery);
        return new Item(
                delivery.entry(),
                delivery.takeMessage(),
                settled,
                transfer -> {
                    if (settled) {
                        held.remove(delivery);
                        remove(delivery);
                    } else {
                        transfer.setLinkedResource(delivery);
                    }
                },
                () -> {
                    delivery.disclaim();
                    held.remove(delivery);
                    unwanted.add(delivery);
                });
    }

    @Override
    public long awaitMore(Runnable callback) {
        stopWaiting();
        if (receiver.whyPaused() != null) {
            receiver.passOnWakeUp();
            return PAUSED_MILLIS;
        }
        cancelCallback = receiver.callBack(seenArrivals, callback);
        return IDLE_MILLIS;
    }

    /** An arrival wakes one consumer, so one that cannot take it must wake another. */
    @Override
    public void rest() {
        if (stopWaiting()) {
            receiver.passOnWakeUp();
        }
    }

    @Override
    public void update(OutgoingDelivery transfer) {
        DeliveryState state = transfer.getRemoteState();
        Object outcome = state instanceof TransactionalState inside ? inside.getOutcome() : state;
        Delivery delivery = transfer.getLinkedResource();
        if (delivery == null
                || !(outcome instanceof Outcome || transfer.isRemotelySettled())
                || !held.remove(delivery)) {
            return;
        }
        Commit commit = Commit.DURABLE;
        if (!isRemovedBy(outcome, delivery)) {
            giveBack(delivery, outcome);
        } else if (state instanceof TransactionalState inside) {
            join(inside.getTxnId(), delivery);
        } else {
            commit = remove(delivery);
        }
        if (transfer.isRemotelySettled()) {
            transfer.settle();
        } else {
            visit.answers().after(commit, () -> settle(transfer, state), failure -> {
                throw failure;
            });
        }
    }

    @Override
    public void end(Ending how) {
        rest();
        List<Runnable> steps = new ArrayList<>();
        if (how == Ending.VANISHED && !held.isEmpty()) {
            // The rest were only waiting in the client's buffer.
            Delivery oldest = held.iterator().next();
            oldest.recordFailure("Its AMQP client vanished");
            steps.add(oldest::chargeAttempt);
        }
        Stream.concat(unwanted.stream(), held.stream()).forEach(delivery -> steps.add(delivery::release));
        steps.add(receiver::close);
        steps.add(lastRemoval::await);
        if (how == Ending.CLOSED) {
            steps.add(whenClosed);
        }
        held.clear();
        Tidying.each(steps, Runnable::run);
    }

    private @Nullable Delivery receive() {
        try {
            Delivery delivery = receiver.receive(0);
            if (delivery == null && receiver.isClosed()) {
                throw new WaybillException(ErrorCode.CLOSED, "The server has closed the consumer of " + receiver);
            }
            return delivery;
        } catch (InterruptedException e) {
            throw new WaybillException(ErrorCode.CLOSED, "The server is stopping", e);
        }
    }

    private boolean stopWaiting() {
        Runnable cancel = cancelCallback;
        cancelCallback = null;
        if (cancel != null) {
            cancel.run();
        }
        return cancel != null;
    }

    /** Also marks one that its removal is to make a dead letter. */
    private boolean isRemovedBy(@Nullable Object outcome, Delivery delivery) {
        if (!isRefusal(outcome) || isExpired(delivery)) {
            return outcome instanceof Accepted;
        }
        ErrorCondition error = outcome instanceof Rejected rejected ? rejected.getError() : null;
        return delivery.reject(
                error == null
                        ? "Its AMQP client would not have it"
                        : requireNonNullElse(error.getDescription(), String.valueOf(error.getCondition())));
    }

    private static boolean isRefusal(@Nullable Object outcome) {
        return outcome instanceof Rejected || (outcome instanceof Modified modified && modified.isUndeliverableHere());
    }

    /** JMS clients refuse what has expired in their buffer. Released, it expires here as any other would. */
    private boolean isExpired(Delivery delivery) {
        return delivery.entry().envelope().isExpired(visit.engine().nowMillis());
    }

    /** Only 'accepted' consumes, so one that is settled with no outcome has failed. */
    private void giveBack(Delivery delivery, @Nullable Object outcome) {
        if (isRefusal(outcome) && !isExpired(delivery)) {
            unwanted.add(delivery);
            return;
        }
        try {
            if (outcome instanceof Released) {
                delivery.disclaim();
            } else if (!isRefusal(outcome)
                    && (!(outcome instanceof Modified modified) || modified.isDeliveryFailed())) {
                delivery.recordFailure("Its AMQP client gave it back as failed");
                delivery.chargeAttempt();
            }
        } finally {
            delivery.release();
        }
    }

    private void join(Binary transactionId, Delivery delivery) {
        try {
            transactions.named(transactionId).receive(delivery);
        } catch (WaybillException e) {
            transactions.doom(transactionId, e);
            delivery.release();
        }
    }

    private Commit remove(Delivery delivery) {
        try {
            lastRemoval = delivery.acknowledge();
        } catch (WaybillException e) {
            delivery.release();
            throw e;
        }
        visit.house().tally().sent(1);
        return lastRemoval;
    }

    private static void settle(OutgoingDelivery transfer, DeliveryState state) {
        if (Visit.isUsable(transfer.getLink())) {
            transfer.disposition(state, true);
        }
    }
}
