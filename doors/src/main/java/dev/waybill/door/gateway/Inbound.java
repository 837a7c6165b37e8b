package dev.waybill.door.gateway;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.Engine;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Message;
import dev.waybill.security.Principal;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSException;
import jakarta.jms.MessageConsumer;
import jakarta.jms.MessageProducer;
import jakarta.jms.Session;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import javax.transaction.xa.XAException;
import org.jspecify.annotations.Nullable;

/** From the provider's queue to here. While Waybill refuses a batch it holds on to it, since a rollback would use its attempts there. */
final class Inbound implements Lane.Mover {
    private static final long NEXT_MESSAGE_MILLIS = 5;

    private static final Set<ErrorCode> MESSAGES_OWN_FAULTS =
            EnumSet.of(ErrorCode.INVALID_MESSAGE, ErrorCode.TOO_LARGE, ErrorCode.SIGNATURE_REFUSED);

    /** After these, only recovery knows what to do. */
    private static final Set<ErrorCode> UNDECIDED = EnumSet.of(ErrorCode.OUTCOME_UNKNOWN, ErrorCode.CONFLICT);

    private final Lane lane;
    private final Engine engine;
    private final Principal principal;

    /** A batch may be too large for a quota that its messages fit one by one. */
    private int singlesLeft;

    Inbound(Lane lane) {
        this.lane = lane;
        engine = lane.doorway.engine();
        principal = lane.settings.principal();
    }

    /** A send would create the queue, which would then be the gateway's and not its application's. */
    @Override
    public void check() {
        engine.describe(principal, lane.route.local(), Right.SEND);
    }

    @Override
    public void move(Line line, @Nullable Branches branches) throws JMSException, XAException {
        Session session = line.session();
        String local = lane.route.local();
        var imports = new Imports(
                lane.settings, lane.route, new Address(lane.doorway.kindOf(local), local), branches == null);
        MessageConsumer consumer = session.createConsumer(lane.route.remoteIn(session));
        while (lane.goesOn()) {
            line.requireAlive();
            if (!(branches == null
                    ? moveBatch(session, consumer, imports)
                    : moveBatch(session, consumer, imports, branches))) {
                return;
            }
            lane.working(branches != null);
        }
    }

    private boolean moveBatch(Session session, MessageConsumer consumer, Imports imports) throws JMSException {
        List<Message> batch = collect(session, consumer, imports);
        if (!batch.isEmpty() && !store(batch, Transaction::commit)) {
            return false;
        }
        session.commit();
        return true;
    }

    private boolean moveBatch(Session session, MessageConsumer consumer, Imports imports, Branches branches)
            throws JMSException, XAException {
        branches.recoverIfDue();
        branches.begin();
        List<Message> batch;
        try {
            batch = collect(session, consumer, imports);
        } catch (JMSException | RuntimeException e) {
            branches.giveUp(false);
            throw e;
        }
        if (batch.isEmpty()) {
            branches.commitAlone();
            return true;
        }
        if (!branches.prepare()) {
            throw Branches.notUnderXa();
        }
        if (!store(batch, branches::commitHere)) {
            branches.giveUp(true);
            return false;
        }
        branches.commitThere();
        return true;
    }

    private List<Message> collect(Session session, MessageConsumer consumer, Imports imports) throws JMSException {
        List<Message> batch = new ArrayList<>();
        long bytes = 0;
        int most = singlesLeft > 0 ? 1 : Lane.BATCH_MESSAGES;
        for (int count = 0; count < most && bytes < Lane.BATCH_BYTES; count++) {
            jakarta.jms.Message foreign = consumer.receive(count == 0 ? Lane.WAIT_MILLIS : NEXT_MESSAGE_MILLIS);
            if (foreign == null) {
                break;
            }
            singlesLeft = Math.max(0, singlesLeft - 1);
            try {
                Message own = imports.convert(foreign, engine.nowMillis());
                requireStorable(own);
                batch.add(own);
                bytes += own.body().sizeBytes();
            } catch (Unconvertible e) {
                bury(session, foreign, e);
            }
        }
        return batch;
    }

    /** A trial, since the provider's dead-letter queue can take it only before the transaction is prepared. */
    private void requireStorable(Message message) throws Unconvertible {
        Transaction trial = engine.begin();
        try {
            engine.send(principal, null, message, trial).await();
        } catch (WaybillException e) {
            if (MESSAGES_OWN_FAULTS.contains(e.code())) {
                throw new Unconvertible(String.valueOf(e.getMessage()));
            }
        } finally {
            trial.rollback();
        }
    }

    /** Only the provider can keep it whole. */
    private void bury(Session session, jakarta.jms.Message foreign, Unconvertible why) throws JMSException {
        String id = foreign.getJMSMessageID();
        MessageProducer producer = session.createProducer(session.createQueue(lane.settings.deadLetterQueue()));
        producer.send(foreign, DeliveryMode.PERSISTENT, foreign.getJMSPriority(), 0);
        producer.close();
        lane.note("The message %s goes to the provider's queue %s. %s"
                .formatted(id, lane.settings.deadLetterQueue(), why.getMessage()));
    }

    /** False if it has surely not been stored, and is to go back to the provider. */
    private boolean store(List<Message> batch, Consumer<Transaction> commit) {
        while (true) {
            Transaction local = engine.begin();
            try {
                batch.forEach(
                        message -> engine.send(principal, null, message, local).await());
                commit.accept(local);
                lane.tally.received(batch.size());
                return true;
            } catch (WaybillException e) {
                if (UNDECIDED.contains(e.code()) || MESSAGES_OWN_FAULTS.contains(e.code())) {
                    throw e;
                }
                lane.failing(e);
                if (e.code() == ErrorCode.FULL && batch.size() > 1) {
                    singlesLeft = Lane.BATCH_MESSAGES;
                    return false;
                }
            } finally {
                local.rollback();
            }
            if (!lane.rest() || !lane.goesOn()) {
                return false;
            }
        }
    }
}
