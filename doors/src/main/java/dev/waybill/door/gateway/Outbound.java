package dev.waybill.door.gateway;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.Engine;
import dev.waybill.engine.delivery.ConsumerKind;
import dev.waybill.engine.delivery.Delivery;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.selector.Selector;
import dev.waybill.security.Principal;
import jakarta.jms.JMSException;
import java.util.concurrent.TimeUnit;
import javax.transaction.xa.XAException;
import org.jspecify.annotations.Nullable;

/** From a queue here to the provider. It counts no attempt, so a message that comes back has used none. */
final class Outbound implements Lane.Mover {
    private final Lane lane;
    private final Engine engine;
    private final Principal principal;

    Outbound(Lane lane) {
        this.lane = lane;
        engine = lane.doorway.engine();
        principal = lane.settings.principal();
    }

    /** A consumer would create the queue, which would then be the gateway's and not its application's. */
    @Override
    public void check() {
        engine.describe(principal, lane.route.local(), Right.RECEIVE);
    }

    @Override
    public void move(Line line, @Nullable Branches branches) throws JMSException, XAException, InterruptedException {
        var exports = new Exports(line.session(), lane.settings, lane.route, branches == null);
        try (Receiver receiver = engine.consume(principal, lane.route.local(), Selector.ALL, ConsumerKind.SESSION)) {
            while (lane.goesOn() && !receiver.isClosed()) {
                line.requireAlive();
                Delivery first = receiver.receive(TimeUnit.MILLISECONDS.toNanos(Lane.WAIT_MILLIS));
                if (branches != null) {
                    if (first != null) {
                        moveBatch(first, receiver, exports, branches);
                    }
                    branches.recoverIfDue();
                } else if (first != null) {
                    moveOne(first, exports);
                }
                lane.working(branches != null);
            }
        }
    }

    /** Without a transaction at the provider, whose check for duplicates might refuse a whole one. */
    private void moveOne(Delivery delivery, Exports exports) throws JMSException {
        try {
            boolean sent = send(delivery, exports);
            delivery.acknowledge();
            lane.tally.sent(sent ? 1 : 0);
        } finally {
            delivery.release();
        }
    }

    private void moveBatch(Delivery first, Receiver receiver, Exports exports, Branches branches)
            throws JMSException, XAException, InterruptedException {
        Transaction local = engine.begin();
        boolean mayBePrepared = false;
        try {
            local.addReceive(first);
            branches.begin();
            int sent = fill(local, first, receiver, exports);
            mayBePrepared = sent > 0;
            if (sent == 0) {
                branches.commitAlone();
                local.commit();
            } else if (branches.prepare()) {
                branches.commitHere(local);
                lane.tally.sent(sent);
                branches.commitThere();
            } else if (lane.route.isToTopic()) {
                // It has no subscriber.
                local.commit();
                lane.tally.sent(sent);
            } else {
                throw Branches.notUnderXa();
            }
        } finally {
            if (!mayBePrepared) {
                branches.giveUp(false);
            }
            local.rollback();
        }
    }

    /** Returns how many it has sent. */
    private int fill(Transaction local, Delivery first, Receiver receiver, Exports exports)
            throws JMSException, InterruptedException {
        int sent = 0;
        long bytes = 0;
        Delivery next = first;
        for (int count = 1; next != null; count++) {
            sent += send(next, exports) ? 1 : 0;
            bytes += next.entry().sizeBytes();
            next = count < Lane.BATCH_MESSAGES && bytes < Lane.BATCH_BYTES ? receiver.receive(0) : null;
            if (next != null) {
                local.addReceive(next);
            }
        }
        return sent;
    }

    /** False if it is to be a dead letter instead. */
    private boolean send(Delivery delivery, Exports exports) throws JMSException {
        try {
            exports.send(delivery.entry(), delivery.takeMessage(), engine.nowMillis());
            return true;
        } catch (Unconvertible e) {
            if (!delivery.reject("The gateway " + lane.settings.name() + " cannot convert it. " + e.getMessage())) {
                throw new WaybillException(
                        ErrorCode.INVALID_MESSAGE,
                        "A message cannot be converted, and this queue has no dead letters. Move or purge it");
            }
            // The reason may quote the message, so it goes only with the dead letter.
            lane.note("A message could not be converted, and is a dead letter: waybill dead-letter show");
            return false;
        }
    }
}
