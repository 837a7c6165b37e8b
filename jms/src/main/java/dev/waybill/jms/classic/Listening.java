package dev.waybill.jms.classic;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.delivery.Delivery;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.jms.error.FailureText;
import dev.waybill.jms.error.JmsErrors;
import dev.waybill.jms.trace.Tracing;
import dev.waybill.log.Warnings;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import java.util.Set;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/**
 * The thread that gives one consumer's messages to its {@link MessageListener}. It claims a message only once it has
 * the session's turn, so it keeps none from other consumers while it waits.
 */
final class Listening {
    private static final Warnings WARNINGS = new Warnings(Listening.class);

    /** What an outage of a database brings, or a pause that cost this node its claims. */
    private static final Set<ErrorCode> PASSING =
            Set.of(ErrorCode.STORE_UNAVAILABLE, ErrorCode.OUTCOME_UNKNOWN, ErrorCode.CONFLICT);

    private final JmsSession session;
    private final Receiver receiver;

    /** Held from the claim until the listener has returned. */
    private final ReentrantLock busy = new ReentrantLock();

    private volatile @Nullable MessageListener listener;
    private boolean running;
    private volatile boolean inTrouble;

    Listening(JmsSession session, Receiver receiver) {
        this.session = session;
        this.receiver = receiver;
    }

    @Nullable
    MessageListener listener() {
        return listener;
    }

    synchronized void setListener(@Nullable MessageListener next) {
        listener = next;
        if (next != null && !running) {
            running = true;
            // Not a daemon: a program that only listens must stay alive.
            var thread = new Thread(this::run, "waybill-listener");
            thread.setDaemon(false);
            thread.start();
        } else if (next == null && running) {
            receiver.wakeAll();
        }
    }

    /** Returns once no other thread is in this consumer's listener. */
    @SuppressWarnings("LockNotBeforeTry") // Taking the lock is the whole of the work.
    void awaitIdle() {
        busy.lock();
        busy.unlock();
    }

    private void run() {
        try {
            // A listener that is taken away after this reading ends the wait.
            for (long seen = receiver.arrivalCount(); keepsRunning(); seen = receiver.arrivalCount()) {
                try {
                    deliverOrWait(seen);
                } catch (InterruptedException ignored) {
                    // A listener that leaves the flag set must not end its own deliveries.
                }
            }
            receiver.passOnWakeUp();
        } catch (WaybillException e) {
            synchronized (this) {
                running = false;
            }
            session.connection.report(JmsErrors.toJms(e));
        }
    }

    private void deliverOrWait(long seen) throws InterruptedException {
        try {
            boolean delivered = deliverInTurn();
            inTrouble = false;
            if (!delivered) {
                receiver.awaitArrival(seen);
            }
        } catch (WaybillException e) {
            if (!PASSING.contains(e.code())) {
                throw e;
            }
            if (!inTrouble) {
                inTrouble = true;
                WARNINGS.warn(
                        "Delivery to a MessageListener on %s failed in the store, and is tried again every second: %s"
                                .formatted(receiver, e.getMessage()));
                session.connection.tellExceptionListener(JmsErrors.toJms(e));
            }
            Thread.sleep(1000);
        }
    }

    private synchronized boolean keepsRunning() {
        running = listener != null && !receiver.isClosed();
        return running;
    }

    /** Returns false if there was no message. */
    private boolean deliverInTurn() throws InterruptedException {
        ReentrantLock turn = session.consumers.turn;
        if (!turn.tryLock()) {
            receiver.passOnWakeUp();
            turn.lock();
        }
        busy.lock();
        try {
            MessageListener current = listener;
            if (current == null) {
                return true;
            }
            Delivery delivery = receiver.receive(0);
            if (delivery != null) {
                deliver(delivery, current);
            }
            return delivery != null;
        } finally {
            busy.unlock();
            turn.unlock();
        }
    }

    private void deliver(Delivery delivery, MessageListener current) {
        Message message = Received.toJms(delivery, session);
        session.work.acceptForListener(delivery, () -> {
            try {
                Tracing.PASSING_ON.deliver(message, current);
                return true;
            } catch (RuntimeException | Error e) {
                WARNINGS.warn(
                        "A MessageListener on " + receiver
                                + " threw. The exception's text stays with the message, and shows in its dead letter if every attempt fails. Mend the listener",
                        Warnings.withoutText(e));
                delivery.recordFailure(FailureText.of(e));
                return false;
            }
        });
    }
}
