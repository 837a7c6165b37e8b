package dev.waybill.engine.audit;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.DeadLetter;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.store.Batch;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.Actions;
import dev.waybill.security.audit.AuditEvent;

/** Records what happens to the messages of audited queues and topics, in the batch that makes it happen. */
public final class Traffic {
    private final Audit audit;
    private final Catalogue catalogue;

    /** What to record of one delivery. It does not hold the message. */
    public interface Receipt {
        Receipt NONE = new Receipt() {};

        /** Comes before the consumer sees a message that it may yet give back. */
        default void handedOver() {}

        default void consumed(Batch batch) {}

        /** The consumer has seen the message, so giving it back must not be a way to read it unnoticed. */
        default void returned() {}
    }

    public Traffic(Audit audit, Catalogue catalogue) {
        this.audit = audit;
        this.catalogue = catalogue;
    }

    public void sent(Batch batch, Principal sender, Message message) {
        String name = message.destination().name();
        if (isAudited(name)) {
            audit.addIfRoom(batch, new AuditEvent(sender, Actions.SEND, name, true, message.id()));
        }
    }

    public void receiptSent(Batch batch, StoredMessage receipt) {
        Message message = receipt.message();
        if (isAudited(message.destination().name())) {
            String detail =
                    "%s, a receipt for %s from %s".formatted(message.id(), message.correlationId(), receipt.sender());
            audit.add(
                    batch,
                    new AuditEvent(
                            Principal.OWNER, Actions.SEND, message.destination().name(), true, detail));
        }
    }

    public Receipt receipt(Principal consumer, LiveQueue queue, StoredMessage stored) {
        if (!isAudited(queue, stored)) {
            return Receipt.NONE;
        }
        String name = queue.origin().name();
        var event = new AuditEvent(consumer, Actions.RECEIVE, name, true, describe(queue, stored));
        return new Receipt() {
            /** A program's deliveries would each cost another sync. */
            @Override
            public void handedOver() {
                if (!consumer.isProgram()) {
                    audit.commit(new AuditEvent(consumer, Right.READ_CONTENT.toString(), name, true, event.detail()));
                }
            }

            @Override
            public void consumed(Batch batch) {
                audit.add(batch, event);
            }

            @Override
            public void returned() {
                audit.count(new AuditEvent(consumer, Actions.RETURN, name, true, ""));
            }
        };
    }

    /** The failure's own text may hold content, so only its kind is recorded. */
    public void buried(Batch batch, LiveQueue queue, StoredMessage stored, DeadLetters.Reason reason, Address target) {
        if (isAudited(queue, stored) || isAudited(target.name())) {
            byEngine(
                    batch,
                    Actions.DEAD_LETTER,
                    queue,
                    describe(queue, stored) + " to " + target.name() + ": " + reason);
        }
    }

    /** An expired message that becomes no dead letter. */
    public void dropped(Batch batch, LiveQueue queue, StoredMessage stored) {
        if (isAudited(queue.origin().name())) {
            byEngine(batch, Actions.DROP, queue, describe(queue, stored) + ": " + DeadLetters.Reason.EXPIRED);
        }
    }

    /** The purge or replay as a whole is always recorded, and each message of an audited queue. */
    public void cleared(Batch batch, Principal by, String action, LiveQueue queue, StoredMessage stored) {
        if (isAudited(queue, stored)) {
            audit.add(batch, new AuditEvent(by, action, queue.origin().name(), true, describe(queue, stored)));
        }
    }

    private void byEngine(Batch batch, String action, LiveQueue queue, String detail) {
        audit.add(batch, new AuditEvent(Principal.OWNER, action, queue.origin().name(), true, detail));
    }

    private static String describe(LiveQueue queue, StoredMessage stored) {
        DeadLetter letter = stored.deadLetter();
        return stored.message().id()
                + (queue.subscription() == null ? "" : " in " + queue.subscription())
                + (queue.role() == LiveQueue.Role.JOURNAL ? " in the journal" : "")
                + (letter == null ? "" : " from " + letter.origin());
    }

    /** A dead letter or a copy stays as audited as it was in its own queue. */
    private boolean isAudited(LiveQueue queue, StoredMessage stored) {
        DeadLetter letter = stored.deadLetter();
        return isAudited(queue.origin().name())
                || (letter != null && isAudited(letter.origin()))
                || (stored.marks().copy() != null
                        && isAudited(stored.message().destination().name()));
    }

    private boolean isAudited(String name) {
        DestinationDefinition definition = catalogue.named(name);
        return definition != null && definition.settings().audited();
    }
}
