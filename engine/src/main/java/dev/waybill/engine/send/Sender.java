package dev.waybill.engine.send;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.KeyedSend;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.access.Gate;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.NodeSettings;
import dev.waybill.engine.delivery.Machinery;
import dev.waybill.engine.delivery.Send;
import dev.waybill.engine.delivery.UnitOfWork;
import dev.waybill.engine.effects.Effects;
import dev.waybill.engine.effects.ReceiptMaker;
import dev.waybill.engine.effects.Summary;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.Limits;
import dev.waybill.engine.message.Marks;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.SendOptions;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.names.Resolver;
import dev.waybill.engine.names.Target;
import dev.waybill.engine.protection.Payloads;
import dev.waybill.engine.protection.Protection;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Commit;
import dev.waybill.engine.store.Store;
import dev.waybill.security.Principal;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Checks a send in full, so that a refusal stores nothing, and then commits it or adds it to its transaction. */
public final class Sender {
    final Store store;
    final Catalogue catalogue;
    final Payloads payloads;
    final Effects effects;
    final NodeSettings node;
    final InstantSource clock;

    private final Gate gate;
    private final Resolver resolver;
    private final Protection protection;
    private final Router router;

    public Sender(
            Machinery machinery,
            Catalogue catalogue,
            Gate gate,
            Resolver resolver,
            Protection protection,
            NodeSettings node) {
        store = machinery.store();
        payloads = machinery.payloads();
        effects = machinery.effects();
        clock = machinery.clock();
        this.catalogue = catalogue;
        this.gate = gate;
        this.resolver = resolver;
        this.protection = protection;
        this.node = node;
        router = new Router(store, catalogue, clock);
    }

    public Commit send(
            Principal sender, @Nullable String publisher, Message message, @Nullable UnitOfWork transaction) {
        return send(sender, publisher, message, transaction, batch -> store.commit(batch.toBeAwaited()));
    }

    /** For a caller who goes on before it awaits the result. */
    public Commit sendAhead(
            Principal sender, @Nullable String publisher, Message message, @Nullable UnitOfWork transaction) {
        return send(sender, publisher, message, transaction, store::commit);
    }

    private Commit send(
            Principal sender,
            @Nullable String publisher,
            Message message,
            @Nullable UnitOfWork transaction,
            Function<Batch, Commit> commit) {
        SendOptions options = SendOptions.of(message);
        boolean deferred = transaction != null && !options.immediate();
        List<Send> sends = admit(sender, publisher, message, options, deferred);
        if (transaction != null && deferred) {
            transaction.addSends(sends);
            return Commit.DURABLE;
        }
        return Send.submit(store, () -> batchOf(sends), commit);
    }

    /** Checks a send for a caller who adds it to a batch of their own. */
    public List<Send> admit(Principal sender, Message message) {
        return admit(sender, null, message, SendOptions.of(message), false);
    }

    private List<Send> admit(
            Principal sender, @Nullable String publisher, Message message, SendOptions options, boolean deferred) {
        Map<Address, DestinationDefinition> destinations = new LinkedHashMap<>(2);
        for (Target target : resolver.toSend(sender, message.destination())) {
            DestinationDefinition destination = admit(sender, target);
            // Only its own node knows whether a remote name is a queue's or a topic's.
            Address to = destination.address().isRemote()
                    ? new Address(message.destination().kind(), target.address().name())
                    : destination.address();
            destinations.put(to, destination);
        }
        Address replyTo = admitReplies(sender, message.replyTo());
        Marks marks = admitReceipts(sender, options);
        List<Send> sends = new ArrayList<>(destinations.size());
        long bytes = 0;
        for (Map.Entry<Address, DestinationDefinition> one : destinations.entrySet()) {
            DestinationDefinition destination = one.getValue();
            requireTakes(destination, message);
            StoredMessage stored = protection.accept(sender, destination, message.withAddresses(one.getKey(), replyTo));
            Send send = outgoing(sender, publisher, destination, stored.with(marks), options, deferred);
            bytes += send.sizeBytes();
            Limits.require("Bytes sent in one transaction", bytes, Limits.TRANSACTION_BYTES);
            sends.add(send);
        }
        return sends;
    }

    /** As {@link dev.waybill.api.Waybill#sendOnce}. The message is given an id of the engine's. */
    public Optional<String> sendOnce(Principal sender, Message message, KeyedSend terms) {
        Target target = resolver.whole(sender, message.destination());
        resolver.makeIfOutgoing(sender, target.address());
        gate.requireEvenIfAbsent(sender, Right.SEND, target.address().name());
        catalogue.existing(target.address());
        return new KeyedSends(this, sender, admit(sender, target), terms).send(message);
    }

    /** Commits, with what the batch holds already, a message that was signed elsewhere and so cannot be changed. */
    public void sendVerified(Principal sender, StoredMessage stored, Batch batch) {
        Message message = stored.message();
        SendOptions options = SendOptions.of(message);
        DestinationDefinition destination = admit(sender, resolver.whole(sender, message.destination()));
        admitReplies(sender, message.replyTo());
        requireTakes(destination, message);
        outgoing(sender, null, destination, stored.with(admitReceipts(sender, options)), options, false)
                .addTo(batch);
        store.commit(batch).await();
    }

    /** For a message that the network has checked against its destination's ACL and protections, or has made itself. */
    public Send admitWhole(Principal sender, DestinationDefinition destination, StoredMessage stored) {
        requireTakes(destination, stored.message());
        Send send = outgoing(
                sender,
                null,
                destination,
                stored,
                SendOptions.of(stored.message()).onArrival(),
                false);
        // Or it would wait for room for ever, and hold up all behind it.
        Limits.require(
                "Bytes in a message for the quota of " + destination.address(),
                send.sizeBytes(),
                destination.settings().maxBytes());
        Limits.require("Bytes in a message for the quota of the node", send.sizeBytes(), node.maxBytes());
        return send;
    }

    /** Fails as any send there would for its name, its kind or a right, and creates what is absent. */
    public void check(Principal sender, Address destination) {
        resolver.toSend(sender, destination).forEach(target -> {
            DestinationDefinition admitted = admit(sender, target);
            long now = clock.millis();
            // It may also lack a key to sign with.
            protection.accept(
                    sender,
                    admitted,
                    new Message(
                            "ID:trial",
                            admitted.address(),
                            now,
                            now,
                            0,
                            0,
                            true,
                            null,
                            null,
                            null,
                            Map.of(),
                            Body.NONE));
        });
    }

    private static Batch batchOf(List<Send> sends) {
        Batch batch = new Batch();
        sends.forEach(send -> send.addTo(batch));
        return batch;
    }

    private Send outgoing(
            Principal sender,
            @Nullable String publisher,
            DestinationDefinition destination,
            StoredMessage stored,
            SendOptions options,
            boolean deferred) {
        List<Long> queues = router.route(destination, publisher, stored, options.recipients());
        Payloads.Packed packed =
                payloads.pack(destination, stored, router.wouldCrowdMemory(destination, stored.message(), queues));
        var opened = new Payloads.Opened(stored, packed.sealed());
        return new Outgoing(
                this,
                sender,
                destination,
                Summary.of(opened),
                packed,
                queues,
                options.duplicateKey() == null
                        ? null
                        : payloads.duplicateKey(destination, sender, options.duplicateKey()),
                options.reachMillis(),
                options.journal() ? effects.journals().packSent(destination, opened) : null,
                !options.recipients().isEmpty(),
                deferred);
    }

    private DestinationDefinition admit(Principal sender, Target target) {
        gate.refuseSystemQueue(sender, Right.SEND, target.address());
        if (target.address().isTemporary() && target.address().isRemote()) {
            // An outgoing queue of its own would outlast it.
            gate.require(sender, Right.SEND, target.address().name());
            return catalogue.noticesFor(target.address().node());
        }
        return catalogue.existing(resolver.admit(sender, Right.SEND, target));
    }

    /** Or a sender could have a responder write where the sender may not. */
    private @Nullable Address admitReplies(Principal sender, @Nullable Address typed) {
        if (typed == null || typed.isTemporary()) {
            return typed;
        }
        Target target = resolver.whole(sender, typed);
        Address plain = resolver.admit(sender, Right.SEND, target);
        return plain.isRemote() ? new Address(typed.kind(), plain.name()) : plain;
    }

    private Marks admitReceipts(Principal sender, SendOptions options) {
        if (options.administrationQueue() == null) {
            return Marks.NONE;
        }
        DestinationDefinition queue =
                admit(sender, resolver.whole(sender, Address.queue(options.administrationQueue())));
        String objection = ReceiptMaker.objectionTo(queue);
        if (objection != null) {
            throw new WaybillException(
                    ErrorCode.INVALID_MESSAGE,
                    "The " + queue.address() + " cannot take receipts, because it " + objection);
        }
        return Marks.asking(
                new Marks.ReceiptRequest(options.receipts(), queue.address().name(), queue.id()));
    }

    private static void requireTakes(DestinationDefinition destination, Message message) {
        if (!destination.settings().sendEnabled()) {
            throw new WaybillException(ErrorCode.DISABLED, "Sending to " + destination.address() + " is switched off");
        }
        if (destination.settings().transactional() && !message.persistent()) {
            throw new WaybillException(
                    ErrorCode.INVALID_MESSAGE,
                    "The " + destination.address() + " is transactional, so it takes no express message");
        }
    }
}
