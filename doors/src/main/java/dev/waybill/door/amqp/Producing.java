package dev.waybill.door.amqp;

import dev.waybill.api.WaybillException;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Message;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.types.Binary;
import org.apache.qpid.protonj2.types.messaging.Accepted;
import org.jspecify.annotations.Nullable;

/** Sends what arrives on a link. A message is accepted once it is durable. */
final class Producing implements Inlet.Taker {
    private final Visit visit;
    private final Transactions transactions;
    private final MessageReader reader;
    private @Nullable OpenTransaction halfSentIn;

    /** With no destination, each message names its own. */
    Producing(Visit visit, Transactions transactions, Addresses addresses, @Nullable Address destination) {
        this.visit = visit;
        this.transactions = transactions;
        reader = new MessageReader(addresses, destination);
    }

    @Override
    public void take(ProtonBuffer bytes, Inlet.Transfer transfer) {
        int size = bytes.getReadableBytes();
        Message message = reader.read(Sections.read(bytes), visit.engine().nowMillis());
        Binary id = transfer.transactionId();
        if (id != null) {
            transactions.named(id).send(message, size);
            transfer.answer(Accepted.getInstance());
            return;
        }
        visit.answers()
                .after(
                        visit.engine().sendAhead(visit.principal(), visit.clientId(), message, null),
                        () -> {
                            visit.house().tally().received(1);
                            transfer.answer(Accepted.getInstance());
                        },
                        transfer::refuse);
    }

    @Override
    public void arrivingIn(@Nullable Binary transactionId) {
        if (halfSentIn != null) {
            halfSentIn.countHalfSent(-1);
        }
        halfSentIn = transactionId == null ? null : transactions.find(transactionId);
        if (halfSentIn != null) {
            halfSentIn.countHalfSent(1);
        }
    }

    @Override
    public void refused(Inlet.Transfer transfer, WaybillException why) {
        Binary id = transfer.transactionId();
        if (id != null) {
            transactions.doom(id, why);
        }
    }
}
