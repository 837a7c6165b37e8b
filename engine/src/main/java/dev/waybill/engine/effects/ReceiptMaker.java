package dev.waybill.engine.effects;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.MessageEvent;
import dev.waybill.api.Quantities;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Receipts;
import dev.waybill.engine.audit.Traffic;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.catalogue.SystemQueues;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.DeadLetter;
import dev.waybill.engine.message.Marks;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.protection.Payloads;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Store;
import dev.waybill.security.Principal;
import java.time.InstantSource;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Makes the receipts that a sender asked for. One never stands in the way of its cause. */
public final class ReceiptMaker {
    private final Store store;
    private final Catalogue catalogue;
    private final Payloads payloads;
    private final Traffic traffic;
    private final History history;
    private final InstantSource clock;

    ReceiptMaker(
            Store store,
            Catalogue catalogue,
            Payloads payloads,
            Traffic traffic,
            History history,
            InstantSource clock) {
        this.traffic = traffic;
        this.history = history;
        this.store = store;
        this.catalogue = catalogue;
        this.payloads = payloads;
        this.clock = clock;
    }

    /** Why this cannot be an administration queue, or null if it can. */
    public static @Nullable String objectionTo(DestinationDefinition queue) {
        QueueSettings settings = queue.settings();
        if (queue.address().isRemote()) {
            return "is on another node";
        } else if (settings.transactional()) {
            return "is transactional";
        } else if (settings.requiresSignature() || !settings.recipients().isEmpty()) {
            return "takes only signed or end-to-end encrypted messages";
        }
        return settings.sendEnabled() ? null : "has sending switched off";
    }

    public void positive(Batch batch, Receipts.Kind kind, Summary original) {
        // An outgoing queue is not the one that it was sent to.
        if (!original.stored().message().destination().isRemote()) {
            add(batch, kind, original, Body.NONE);
        }
    }

    /** The node that it was sent to has answered that it has it. */
    void arrived(Batch batch, Summary original) {
        add(batch, Receipts.Kind.REACH_QUEUE, original, Body.NONE);
    }

    public void negative(Batch batch, Receipts.Kind kind, Payloads.Opened opened) {
        Summary original = Summary.of(opened);
        add(
                batch,
                original.stored().message().destination().isRemote() ? onTheWay(kind) : kind,
                original,
                original.sealed() || original.enveloped()
                        ? Body.NONE
                        : opened.stored().message().body());
    }

    private static Receipts.Kind onTheWay(Receipts.Kind inItsQueue) {
        return switch (inItsQueue) {
            case QUEUE_DELETED, QUEUE_PURGED -> Receipts.Kind.PURGED;
            case RECEIVE_TIMEOUT -> Receipts.Kind.REACH_QUEUE_TIMEOUT;
            default -> inItsQueue;
        };
    }

    private void add(Batch batch, Receipts.Kind kind, Summary original, Body wanted) {
        Marks.ReceiptRequest request = original.stored().marks().request();
        if (request == null
                || (request.flags() & kind.flag()) == 0
                || !original.stored().isLive()) {
            return;
        }
        // A receipt is never refused, so a backlog's bodies could otherwise use up the disk's reserve.
        Body body = wanted.sizeBytes() == 0 || store.hasRoomFor(wanted.sizeBytes()) ? wanted : Body.NONE;
        StoredMessage receipt = receipt(kind, original.stored(), request, body);
        Address to = receipt.message().destination();
        if (to.isRemote()) {
            // The request goes back with it, since its node takes no receipt that it did not ask for.
            var marks = new Marks(new Marks.ReceiptRequest(0, request.queue(), request.queueId()), kind, null, false);
            DestinationDefinition notices = catalogue.existing(Address.noticesFor(to.node()));
            Payloads.Packed packed = payloads.repack(notices, receipt.with(marks), original.sealed());
            batch.putEvenIfFull(packed.payload(), packed.envelope(), notices.id());
        } else {
            deliver(batch, receipt, request, original.sealed());
        }
    }

    /** Puts a receipt in this node's administration queue, or else among the dead letters. */
    public void deliver(Batch batch, StoredMessage receipt, Marks.ReceiptRequest request, boolean wasSealed) {
        LiveQueue queue = catalogue.queue(request.queueId());
        String objection = queue == null ? "was deleted" : objectionTo(queue.destination());
        if (queue != null && objection == null) {
            Payloads.Packed packed = payloads.repack(queue.destination(), receipt, wasSealed);
            long quota = queue.destination().settings().maxBytes();
            if (quota == Quantities.UNLIMITED
                    || store.usage(queue.id()).quotaBytes() + batch.forcedBytes(queue.id()) + packed.payload().length
                            <= quota) {
                batch.putEvenIfFull(packed.payload(), packed.envelope(), queue.id());
                traffic.receiptSent(batch, receipt);
                Summary summary = Summary.of(new Payloads.Opened(receipt, packed.sealed()));
                history.add(
                        batch,
                        queue,
                        summary,
                        new History.Line(
                                MessageEvent.Kind.SENT,
                                Principal.OWNER.name(),
                                0,
                                "A receipt for " + receipt.message().correlationId(),
                                ""));
                return;
            }
            objection = "is full";
        }
        if (!Address.isTemporary(request.queue())) {
            var letter = new DeadLetter(
                    DeadLetters.Reason.UNDELIVERABLE,
                    "The administration queue " + objection,
                    request.queue(),
                    null,
                    clock.millis(),
                    0,
                    request.queueId(),
                    request.queueId(),
                    "",
                    false);
            DestinationDefinition deadLetters = catalogue.existing(SystemQueues.DEAD_LETTERS);
            boolean sealed = wasSealed
                    || (queue != null && queue.destination().settings().encrypted());
            // No quota counts it, so it leaves the body behind.
            StoredMessage dead = receipt.with(
                            receipt.message().withContent(receipt.message().properties(), Body.NONE))
                    .with(letter);
            Payloads.Packed packed = payloads.repack(deadLetters, dead, sealed);
            batch.putEvenIfFull(packed.payload(), packed.envelope(), deadLetters.id());
        }
    }

    /** Its sender is the original's, who chose its label and its body. Only the engine can give it a class. */
    private StoredMessage receipt(Receipts.Kind kind, StoredMessage cause, Marks.ReceiptRequest request, Body body) {
        Message original = cause.message();
        long now = clock.millis();
        var message = new Message(
                "ID:" + UUID.randomUUID(),
                Address.queue(request.queue()),
                now,
                now,
                0,
                original.priority(),
                original.persistent(),
                original.id(),
                original.destination(),
                null,
                original.properties(),
                body);
        return new StoredMessage(cause.sender(), message, null).with(Marks.ofReceipt(kind));
    }
}
