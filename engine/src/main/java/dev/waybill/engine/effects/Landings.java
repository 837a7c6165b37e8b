package dev.waybill.engine.effects;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.MessageEvent;
import dev.waybill.api.Receipts;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.protection.Payloads;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Claim;
import dev.waybill.security.Principal;
import java.util.function.BiConsumer;

/** Ends the journeys of messages in transit: each is removed, with what its sender is owed. */
public final class Landings {
    private final Catalogue catalogue;
    private final Payloads payloads;
    private final Effects effects;

    public Landings(Catalogue catalogue, Payloads payloads, Effects effects) {
        this.catalogue = catalogue;
        this.payloads = payloads;
        this.effects = effects;
    }

    public void arrived(Batch batch, DestinationDefinition outgoing, Claim claim) {
        end(batch, outgoing, claim, (queue, opened) -> {
            Summary summary = Summary.of(opened);
            effects.receipts().arrived(batch, summary);
            effects.history()
                    .add(batch, queue, summary, History.Line.of(MessageEvent.Kind.TRANSFERRED, Principal.OWNER));
        });
    }

    public void failed(
            Batch batch,
            DestinationDefinition outgoing,
            Claim claim,
            DeadLetters.Reason reason,
            Receipts.Kind receipt,
            String words) {
        end(batch, outgoing, claim, (queue, opened) -> {
            // A test is of no use later, nor is a reply whose temporary queue has gone.
            if (outgoing.address().isNotices() && opened.stored().marks().receipt() == null) {
                queue.activity().dropped.increment();
            } else {
                effects.burial()
                        .add(batch, queue, outgoing.settings(), opened, new Burial.Cause(reason, words, null, 0, ""));
            }
            effects.receipts().negative(batch, receipt, opened);
        });
    }

    /** For one that gets no answer. The event, such as "its time ended", says why the wait is over. */
    public void unanswered(
            Batch batch, DestinationDefinition outgoing, Claim claim, Receipts.Kind receipt, String event) {
        String words = "It had left for %s when %s, so it may have arrived"
                .formatted(outgoing.address().node(), event);
        failed(batch, outgoing, claim, DeadLetters.Reason.OUTCOME_UNKNOWN, receipt, words);
    }

    private void end(
            Batch batch, DestinationDefinition outgoing, Claim claim, BiConsumer<LiveQueue, Payloads.Opened> effect) {
        LiveQueue queue = catalogue.existingQueue(outgoing.address());
        InTransit message = InTransit.unpack(payloads, outgoing, claim.payload());
        if (message == null) {
            payloads.quarantine(batch, queue, claim, "it was altered in the store while in transit");
        } else {
            effect.accept(queue, message.opened());
            batch.remove(claim);
        }
    }
}
