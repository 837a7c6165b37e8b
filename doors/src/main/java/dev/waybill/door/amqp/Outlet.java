package dev.waybill.door.amqp;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.util.function.Consumer;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.engine.OutgoingDelivery;
import org.apache.qpid.protonj2.engine.Sender;
import org.apache.qpid.protonj2.engine.impl.ProtonDeliveryTagGenerator;
import org.apache.qpid.protonj2.types.UnsignedLong;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.jspecify.annotations.Nullable;

/** A link on which the client receives. It sends as far as the client's credit and window go. */
final class Outlet implements Attached {
    // One round's share, so that a deep queue holds up neither other links nor the client's answers.
    private static final int ROUND_MESSAGES = 64;
    private static final int ROUND_BYTES = 256 << 10;

    private static final long RETRY_MILLIS = 1000;

    private final Visit visit;
    private final Sender link;
    private final Feed feed;
    private final Outlets outlets;
    private final Dismissal dismissal;
    private final Runnable wake;
    private @Nullable Unfinished unfinished;
    private boolean ended;

    private record Unfinished(OutgoingDelivery transfer, ProtonBuffer bytes, Consumer<OutgoingDelivery> whenSent) {}

    Outlet(Visit visit, Sender link, Feed feed, Outlets outlets, Dismissal dismissal) {
        this.visit = visit;
        this.link = link;
        this.feed = feed;
        this.outlets = outlets;
        this.dismissal = dismissal;
        wake = () -> visit.thread().execute(() -> outlets.wake(this));
        link.setDeliveryTagGenerator(ProtonDeliveryTagGenerator.BUILTIN.SEQUENTIAL.createGenerator())
                .creditStateUpdateHandler(same -> outlets.wake(this))
                .deliveryStateUpdatedHandler(visit.handler(this::update));
        outlets.wake(this);
    }

    void pump() {
        try {
            if (!ended) {
                sendRound();
            }
        } catch (WaybillException e) {
            ErrorCondition why = visit.refusal(e);
            if (e.code() == ErrorCode.STORE_UNAVAILABLE) {
                outlets.wakeIn(this, RETRY_MILLIS);
            } else {
                dismissal.dismiss(why);
            }
        }
    }

    @Override
    public void end(Ending how) {
        ended = true;
        unfinished = null;
        outlets.forget(this);
        feed.end(how);
    }

    private void update(OutgoingDelivery transfer) {
        try {
            feed.update(transfer);
        } catch (WaybillException e) {
            // An outcome has no answer, and the client must not go on believing in it.
            dismissal.dismiss(visit.refusal(e));
        }
    }

    private void sendRound() {
        long bytes = 0;
        for (int count = 0; count < ROUND_MESSAGES && bytes < ROUND_BYTES; count++) {
            if (!link.isSendable()) {
                feed.rest();
                return;
            }
            if (unfinished == null) {
                Feed.Item item = feed.next();
                if (item == null) {
                    runDry();
                    return;
                }
                unfinished = begin(item);
            }
            Unfinished current = unfinished;
            if (current == null) {
                continue;
            }
            bytes += current.bytes().getReadableBytes();
            current.transfer().writeBytes(current.bytes());
            if (!current.transfer().isPartial()) {
                unfinished = null;
                current.whenSent().accept(current.transfer());
            }
        }
        outlets.wake(this);
    }

    private @Nullable Unfinished begin(Feed.Item item) {
        ProtonBuffer bytes =
                MessageWriter.write(item.entry(), item.stored(), visit.engine().nowMillis());
        UnsignedLong most = link.getRemoteMaxMessageSize();
        if (most != null && most.longValue() > 0 && bytes.getReadableBytes() > most.longValue()) {
            item.whenPassedOver().run();
            visit.errors()
                    .accept("A message of %d bytes is passed over, since the link's max-message-size is %s"
                            .formatted(bytes.getReadableBytes(), most));
            return null;
        }
        OutgoingDelivery transfer = link.next();
        if (item.settled()) {
            transfer.settle();
        }
        return new Unfinished(transfer, bytes, item.whenSent());
    }

    private void runDry() {
        if (link.isDraining()) {
            feed.rest();
            link.drained();
        } else {
            outlets.wakeIn(this, feed.awaitMore(wake));
        }
    }
}
