package dev.waybill.engine.network.stream;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.Origin;
import dev.waybill.api.Receipts;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Right;
import dev.waybill.api.network.Network;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.DestinationNames;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.delivery.Send;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.Marks;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.Signature;
import dev.waybill.engine.message.Soundness;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.network.member.Member;
import dev.waybill.engine.network.protocol.Intake;
import dev.waybill.engine.network.protocol.Loss;
import dev.waybill.engine.network.protocol.Verdict;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.security.Principal;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Judges one shipment's messages as sends by their own senders, and adds those that pass to a batch. */
final class Customs implements Intake.Dock<Consignment> {
    /** Clocks that differ by less are left alone, since the difference includes the time on the wire. */
    private static final long TOLERATED_SKEW_MILLIS = 5_000;

    private final EngineParts engine;
    private final Member source;
    private final Addressees addressees;
    private final String queue;
    private final long sourcesNow;
    private final Batch batch;
    private final String whyNoMore;
    private int room;

    /** The message is refused for good. */
    private static final class Refused extends Exception {
        private static final long serialVersionUID = 1;

        private final Verdict.Outcome outcome;

        Refused(Verdict.Outcome outcome, String words) {
            super(words, null, false, false);
            this.outcome = outcome;
        }
    }

    /** @param room how many it may add before the rest must wait, for this reason */
    Customs(EngineParts engine, Member source, String queue, long sourcesNow, Batch batch, int room, String whyNoMore) {
        this.engine = engine;
        this.source = source;
        addressees = new Addressees(engine, source);
        this.queue = queue;
        this.sourcesNow = sourcesNow;
        this.batch = batch;
        this.room = room;
        this.whyNoMore = whyNoMore;
    }

    @Override
    public boolean hasDelivered(Consignment load) {
        OpaqueKey key = keyOf(load);
        return batch.hasKey(key) || engine.store().isKeyTaken(key);
    }

    @Override
    public void report(Loss loss) {
        engine.gaps()
                .add(batch, source.name(), Address.queue(queue).on(engine.own().name()), loss);
    }

    @Override
    public Verdict unload(Consignment load) throws Intake.NotYet {
        Consumer<Batch> put;
        try {
            put = admit(load);
        } catch (Refused refused) {
            return new Verdict(refused.outcome, String.valueOf(refused.getMessage()));
        } catch (WaybillException e) {
            return new Verdict(outcomeOf(e), String.valueOf(e.getMessage()));
        }
        if (room-- <= 0) {
            throw new Intake.NotYet(whyNoMore);
        }
        put.accept(batch);
        batch.takeKey(keyOf(load), engine.now() + Network.DUPLICATE_WINDOW.toMillis());
        return Verdict.DELIVERED;
    }

    /** What an operator can lift, or is this node's own fault, only delays. */
    private static Verdict.Outcome outcomeOf(WaybillException e) throws Intake.NotYet {
        return switch (e.code()) {
            case NO_SUCH_DESTINATION, NO_RECIPIENT -> Verdict.Outcome.NO_QUEUE;
            case ACCESS_DENIED -> Verdict.Outcome.DENIED;
            case SIGNATURE_REFUSED -> Verdict.Outcome.BAD_SIGNATURE;
            case TOO_LARGE -> Verdict.Outcome.TOO_LARGE;
            case INVALID_MESSAGE, INVALID_NAME -> Verdict.Outcome.INVALID;
            default -> throw new Intake.NotYet(String.valueOf(e.getMessage()));
        };
    }

    private Consumer<Batch> admit(Consignment load) throws Refused {
        StoredMessage came = load.stored();
        Message message = came.message();
        requireSound(message);
        if (load.deadline() != 0 && load.deadline() <= sourcesNow) {
            throw new Refused(Verdict.Outcome.EXPIRED, "Its time ended on the way");
        }
        boolean isNotice = queue.equals(Address.NOTICES);
        if (isNotice && came.marks().receipt() != null) {
            return receipt(came);
        } else if (isNotice && message.destination().name().equals(Address.NOTICES)) {
            return test -> {};
        }
        Principal sender = senderOf(came);
        DestinationDefinition destination = addressees.destination(
                sender,
                isNotice && message.destination().isTemporary()
                        ? message.destination().name()
                        : queue);
        Address replyTo = addressees.replyQueue(sender, message.replyTo());
        if (destination.settings().transactional() && !message.persistent()) {
            throw new Refused(
                    Verdict.Outcome.NOT_TRANSACTIONAL,
                    "The " + destination.address() + " is transactional, so it takes no express message");
        }
        Message here = message.withAddresses(destination.address(), replyTo);
        Signature signature = engine.protection().check(sender, destination, message, here, came.signature());
        StoredMessage stored = engine.protection()
                .forRecipients(
                        sender, destination, new StoredMessage(sender.name(), here, signature).with(receiptsFor(came)));
        if (stored == null) {
            throw new Refused(
                    Verdict.Outcome.BAD_ENCRYPTION,
                    "Its body is not encrypted as the recipients of " + destination.address()
                            + " require. Give its outgoing queue the same recipients");
        }
        Send send = engine.sender()
                .admitWhole(
                        sender,
                        destination,
                        stored.signature() == null ? stored.with(byThisClock(stored.message())) : stored);
        return send::addTo;
    }

    private static void requireSound(Message message) {
        Soundness.requireHeaders(message);
        byte[] body = message.body().bytes();
        if (body != null) {
            Soundness.requireReadable(message.body().type(), body);
        }
        Soundness.refuseEngineProperties(message);
    }

    /** A node can name only its own senders, since its name is added here. */
    private Principal senderOf(StoredMessage came) {
        Principal sender = Principal.remote(came.sender(), source.name()).from(new Origin("node " + source.name(), ""));
        if (!source.speaksFor(Principal.parse(came.sender()))) {
            throw engine.gate()
                    .refuse(
                            sender,
                            Right.SEND.toString(),
                            queue,
                            "the node " + source.name() + " is not trusted for that sender");
        }
        return sender;
    }

    private Marks receiptsFor(StoredMessage came) {
        Marks.ReceiptRequest request = came.marks().request();
        if (request == null) {
            return Marks.NONE;
        }
        DestinationNames.checkPrintable("An administration queue's name", request.queue());
        engine.catalogue().noticesFor(source.name());
        return Marks.asking(new Marks.ReceiptRequest(
                request.flags() & (Receipts.RECEIVED | Receipts.NOT_RECEIVED),
                Address.queue(request.queue()).on(source.name()).name(),
                request.queueId()));
    }

    /** So that a message has the time left that it had, whatever the two clocks say. A signed one's times cannot change. */
    private Message byThisClock(Message message) {
        long skew = engine.now() - sourcesNow;
        return Math.abs(skew) <= TOLERATED_SKEW_MILLIS
                ? message
                : message.withTimes(
                        shifted(message.sentAt(), skew),
                        shifted(message.deliverAt(), skew),
                        message.expiresAt() == 0 ? 0 : shifted(message.expiresAt(), skew));
    }

    private static long shifted(long time, long skew) {
        return (long) Math.max(1, (double) time + (double) skew);
    }

    private Consumer<Batch> receipt(StoredMessage came) throws Refused {
        Message message = came.message();
        Marks.ReceiptRequest request = came.marks().request();
        Principal sender = Principal.parse(came.sender());
        DestinationDefinition to =
                engine.catalogue().named(message.destination().name());
        if (to == null && message.destination().isTemporary()) {
            return dropped -> {};
        }
        if (to == null
                || request == null
                || message.isEnveloped()
                || request.queueId()
                        != engine.translation()
                                .token(source.name(), to.id(), sender, String.valueOf(message.correlationId()))) {
            throw new Refused(Verdict.Outcome.NO_QUEUE, "Its administration queue was deleted, or did not ask for it");
        }
        Address sentTo = repliesOf(message);
        DestinationDefinition outgoing =
                sentTo == null ? null : engine.catalogue().named(sentTo.name());
        // The other node cannot know that the message was encrypted here.
        boolean sealed = outgoing != null && outgoing.settings().encrypted();
        Message here = message.withoutSendOptions().withAddresses(to.address(), sentTo);
        StoredMessage receipt = new StoredMessage(
                        sender.nameThere(), sealed ? here.withContent(here.properties(), Body.NONE) : here, null)
                .with(Marks.ofReceipt(requireNonNull(came.marks().receipt())));
        return into -> engine.machinery()
                .effects()
                .receipts()
                .deliver(into, receipt, new Marks.ReceiptRequest(0, to.address().name(), to.id()), sealed);
    }

    /** A receipt names the queue that its message was sent to, which is one of the source's. */
    private @Nullable Address repliesOf(Message receipt) {
        Address named = receipt.replyTo();
        return named != null && named.isRemote() && named.node().equals(source.name()) ? named : null;
    }

    private OpaqueKey keyOf(Consignment load) {
        var out = new Encoder().putString("transfer").putString(source.name()).putString(queue);
        load.key().encode(out);
        return StoredMessage.opaque(out.toBytes());
    }
}
