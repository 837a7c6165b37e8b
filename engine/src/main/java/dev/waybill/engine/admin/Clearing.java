package dev.waybill.engine.admin;

import dev.waybill.api.MessageEvent;
import dev.waybill.api.Receipts;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.access.Gate;
import dev.waybill.engine.audit.Audit;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.catalogue.SubscriptionDefinition;
import dev.waybill.engine.delivery.Machinery;
import dev.waybill.engine.delivery.Settlement;
import dev.waybill.engine.effects.Effects;
import dev.waybill.engine.effects.History;
import dev.waybill.engine.effects.Summary;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.DeadLetter;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.protection.Payloads;
import dev.waybill.engine.selector.Selector;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Envelope;
import dev.waybill.engine.store.Scan;
import dev.waybill.engine.store.Store;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.Actions;
import dev.waybill.security.audit.AuditEvent;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Purges queues and replays dead letters, a page at a time, so that a million need no more memory than a thousand. */
public final class Clearing {
    private static final int PAGE = 1000;

    private final Store store;
    private final Payloads payloads;
    private final Effects effects;
    private final Catalogue catalogue;
    private final Gate gate;
    private final Audit audit;

    private interface Step {
        /** Returns whether it has the batch remove the message. */
        boolean take(Batch batch, Claim claim, Payloads.Opened opened);
    }

    public Clearing(Machinery machinery, Catalogue catalogue, Gate gate, Audit audit) {
        store = machinery.store();
        payloads = machinery.payloads();
        effects = machinery.effects();
        this.catalogue = catalogue;
        this.gate = gate;
        this.audit = audit;
    }

    /** The principal has been admitted to the queue. A dead letter also needs the right on its origin. */
    public long purge(Principal principal, LiveQueue queue) {
        return clear(principal, queue, Actions.PURGE, (batch, claim, opened) -> {
            if (!gate.shows(principal, opened.stored(), Right.PURGE)) {
                return false;
            }
            effects.receipts().negative(batch, Receipts.Kind.QUEUE_PURGED, opened);
            effects.history()
                    .add(batch, queue, Summary.of(opened), History.Line.of(MessageEvent.Kind.PURGED, principal));
            return true;
        });
    }

    /** Likewise. A selector reads content, so it matches only what the principal may read. */
    public long replay(Principal principal, LiveQueue queue, Selector selector) {
        return clear(principal, queue, Actions.REPLAY, (batch, claim, opened) -> {
            StoredMessage stored = opened.stored();
            LiveQueue home = homeOf(stored);
            if (home == null
                    || !gate.shows(principal, stored, Right.REPLAY)
                    || !(selector.isAll() || gate.shows(principal, stored, Right.READ_CONTENT))
                    || !selector.matches(stored, claim.entry().deliveries() + 1)) {
                return false;
            }
            Payloads.Packed packed = payloads.repack(home.destination(), stored.replayed(), opened.sealed());
            batch.putEvenIfFull(packed.payload(), packed.envelope(), home.id());
            effects.history()
                    .add(batch, queue, Summary.of(opened), History.Line.of(MessageEvent.Kind.REPLAYED, principal));
            return true;
        });
    }

    /** Fails if the queue holds a dead letter that the principal could not purge, since deleting it would. */
    public void requireAllPurgeable(Principal principal, LiveQueue queue) {
        if (principal.isAdministrator()) {
            return;
        }
        forEachPage(
                queue,
                page -> page.forEach(entry -> {
                    StoredMessage stored = payloads.peek(queue, entry);
                    if (stored != null && !gate.shows(principal, stored, Right.PURGE)) {
                        throw gate.refuse(
                                principal,
                                "delete",
                                queue.origin().name(),
                                "it holds dead letters from a queue that they may not purge");
                    }
                }));
    }

    /** Null unless it is a dead letter that the queue or subscription where it died would take back. */
    private @Nullable LiveQueue homeOf(StoredMessage stored) {
        DeadLetter letter = stored.deadLetter();
        DestinationDefinition origin = letter == null ? null : catalogue.named(letter.origin());
        if (letter == null
                || origin == null
                || !origin.isOriginOf(letter)
                || stored.marks().copy() != null
                || !origin.settings().sendEnabled()
                || (origin.settings().requiresSignature() && stored.signature() == null)) {
            return null;
        }
        if (letter.queueId() != 0 || origin.address().kind() == Address.Kind.QUEUE) {
            LiveQueue home = catalogue
                    .queues()
                    .find(origin.address().kind() == Address.Kind.QUEUE ? origin.id() : letter.queueId());
            return home != null && home.destination().id() == origin.id() ? home : null;
        }
        // Format 1 knows a subscription by its name alone.
        List<SubscriptionDefinition> named =
                catalogue.subscribersNamed(letter.origin(), String.valueOf(letter.subscription()));
        return named.size() == 1 ? catalogue.queues().find(named.get(0).queueId()) : null;
    }

    private long clear(Principal principal, LiveQueue queue, String action, Step step) {
        String detail = "the %s, which holds %d".formatted(queue, store.depth(queue.id()));
        audit.commit(new AuditEvent(principal, action, queue.origin().name(), true, detail));
        var cleared = new AtomicLong();
        forEachPage(queue, page -> cleared.addAndGet(clearPage(principal, queue, action, page, step)));
        return cleared.get();
    }

    /** It looks at no more entries of each priority than there were in all, so it ends however fast others come. */
    private void forEachPage(LiveQueue queue, Consumer<List<Entry>> action) {
        long depth = store.depth(queue.id());
        for (int priority = Envelope.MAX_PRIORITY; priority >= 0; priority--) {
            var rest = new Scan(queue.id(), null, priority, Scan.START, priority);
            for (long left = depth; left > 0; left -= PAGE) {
                List<Entry> page = store.scan(rest, (int) Math.min(PAGE, left));
                if (page.isEmpty()) {
                    break;
                }
                action.accept(page);
                rest = rest.after(page.get(page.size() - 1));
            }
        }
    }

    private long clearPage(Principal principal, LiveQueue queue, String action, List<Entry> page, Step step) {
        var cleared = new AtomicLong();
        Settlement.some(store, Settlement.claimFree(store, page), (batch, claim) -> {
            Payloads.Opened opened = payloads.open(queue, claim, batch);
            if (opened != null && step.take(batch, claim, opened)) {
                effects.traffic().cleared(batch, principal, action, queue, opened.stored());
                batch.remove(claim);
                cleared.incrementAndGet();
            }
        });
        return cleared.get();
    }
}
