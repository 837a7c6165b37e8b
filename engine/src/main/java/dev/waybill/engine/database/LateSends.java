package dev.waybill.engine.database;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Quantities;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Receipts;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.catalogue.SubscriptionDefinition;
import dev.waybill.engine.delivery.Machinery;
import dev.waybill.engine.effects.Burial;
import dev.waybill.engine.effects.Effects;
import dev.waybill.engine.effects.Summary;
import dev.waybill.engine.message.Marks;
import dev.waybill.engine.message.SendOptions;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.protection.Payloads;
import dev.waybill.engine.send.Router;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.OpaqueKey;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Routes one page of messages whose sends have committed. It is too late to refuse them, so what cannot be done is a dead letter. */
final class LateSends {
    enum Outcome {
        PUT,
        DUPLICATE
    }

    private final Machinery machinery;
    private final Effects effects;
    private final Catalogue catalogue;
    private final Router router;

    /** What counts against each queue's quota, with what this page has added. */
    private final Map<Long, Long> usedBytes = new HashMap<>();

    LateSends(Machinery machinery, Catalogue catalogue, Router router) {
        this.machinery = machinery;
        this.effects = machinery.effects();
        this.catalogue = catalogue;
        this.router = router;
    }

    Outcome send(Batch batch, Work work) {
        StoredMessage stored = work.stored();
        DestinationDefinition destination = work.destinationIn(catalogue);
        try {
            SendOptions options = SendOptions.of(stored.message());
            if (options.administrationQueue() != null) {
                stored = stored.with(Marks.asking(new Marks.ReceiptRequest(
                        options.receipts(), options.administrationQueue(), work.receiptsTo())));
            }
            if (destination != null) {
                return send(batch, work, destination, stored, options);
            } else if (!stored.message().destination().isTemporary()) {
                bury(batch, work, null, stored, "Its " + stored.message().destination() + " was deleted");
            }
        } catch (WaybillException e) {
            if (e.code() != ErrorCode.INVALID_MESSAGE && e.code() != ErrorCode.NO_RECIPIENT) {
                throw e;
            }
            bury(batch, work, destination, stored, String.valueOf(e.getMessage()));
        }
        return Outcome.PUT;
    }

    private Outcome send(
            Batch batch, Work work, DestinationDefinition destination, StoredMessage stored, SendOptions options) {
        QueueSettings settings = destination.settings();
        OpaqueKey key = options.duplicateKey() == null
                ? null
                : machinery.payloads().duplicateKey(destination, work.by(), options.duplicateKey());
        if (key != null
                && (batch.uniqueKeys().containsKey(key) || machinery.store().isKeyTaken(key))) {
            return Outcome.DUPLICATE;
        }
        if (settings.requiresSignature() || !settings.recipients().isEmpty()) {
            throw new WaybillException(
                    ErrorCode.INVALID_MESSAGE,
                    "The " + destination.address() + " now takes only signed or end-to-end encrypted messages");
        }
        List<Long> wanted = work.recipients().isEmpty()
                ? subscribers(destination, stored)
                : recipients(batch, work, destination, stored);
        Payloads.Packed packed = machinery.payloads().pack(destination, stored, false);
        var opened = new Payloads.Opened(stored, packed.sealed());
        List<Long> queues = new ArrayList<>();
        for (long id : wanted) {
            LiveQueue queue = catalogue.queues().find(id);
            if (queue != null && !takeRoom(queue, packed.payload().length)) {
                var cause = new Burial.Cause(
                        DeadLetters.Reason.UNDELIVERABLE, "The " + queue + " had no room for it", null, 0, "");
                effects.burial().add(batch, queue, settings, opened, cause);
                effects.receipts().negative(batch, Receipts.Kind.QUEUE_EXCEED_QUOTA, opened);
            } else {
                queues.add(id);
            }
        }
        batch.put(packed.payload(), packed.envelope(), queues);
        if (!queues.isEmpty()) {
            effects.receipts().positive(batch, Receipts.Kind.REACH_QUEUE, Summary.of(opened));
        }
        if (key != null) {
            batch.takeKey(
                    key, machinery.clock().millis() + settings.duplicateWindow().toMillis());
        }
        if (options.journal()) {
            effects.journals().addSentWhateverItsQuota(batch, effects.journals().packSent(destination, opened));
        }
        return Outcome.PUT;
    }

    /** A message that the rules turn away is dropped, as a JMS sender's is. One that has nobody left to ask is not. */
    private List<Long> subscribers(DestinationDefinition destination, StoredMessage stored) {
        List<Long> queues = router.route(destination, null, stored, Set.of());
        if (queues.isEmpty()
                && !destination.address().isTemporary()
                && catalogue.subscriptionsOf(destination.address()).isEmpty()) {
            throw new WaybillException(
                    ErrorCode.NO_RECIPIENT, "The last subscriber of " + destination.address() + " had gone");
        }
        return queues;
    }

    private List<Long> recipients(Batch batch, Work work, DestinationDefinition topic, StoredMessage stored) {
        // JMS promises a consumer that its own selector holds.
        List<Long> willing = catalogue.subscriptionsOf(topic.address()).stream()
                .filter(one -> work.recipients().contains(one.queueId()))
                .filter(one -> one.managed() || one.terms().wants(stored, null))
                .map(SubscriptionDefinition::queueId)
                .toList();
        int missed = work.recipients().size() - willing.size();
        if (missed > 0) {
            String words = "%d of its %d recipients had been removed, or had a selector of their own that it fails";
            bury(
                    batch,
                    work,
                    topic,
                    stored,
                    words.formatted(missed, work.recipients().size()));
        }
        return willing;
    }

    private boolean takeRoom(LiveQueue queue, int bytes) {
        long quota = queue.destination().settings().maxBytes();
        if (quota == Quantities.UNLIMITED || queue.isTemporary()) {
            return true;
        }
        long used = usedBytes.computeIfAbsent(
                queue.id(), id -> machinery.store().usage(id).quotaBytes());
        usedBytes.put(queue.id(), used + bytes);
        return bytes <= quota - used;
    }

    private void bury(
            Batch batch, Work work, @Nullable DestinationDefinition destination, StoredMessage stored, String words) {
        var opened = new Payloads.Opened(
                stored, destination != null && destination.settings().encrypted());
        effects.burial().addUnrouted(batch, work.queue(), destination, opened, words);
        effects.receipts().negative(batch, Receipts.Kind.BAD_DESTINATION_QUEUE, opened);
    }
}
