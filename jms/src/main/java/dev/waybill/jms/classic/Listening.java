package dev.waybill.jms.classic;

import dev.waybill.api.WaybillException;
import dev.waybill.engine.delivery.Delivery;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.jms.error.JmsErrors;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.util.concurrent.locks.ReentrantLock;
import org.jspecify.annotations.Nullable;

/** The thread that gives one consumer's messages to its {@link MessageListener}. */
final class Listening {
    private static final Logger LOG = System.getLogger(Listening.class.getName());

    private final JmsSession session;
    private final Receiver receiver;
    private volatile @Nullable MessageListener listener;
    private boolean running;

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
        }
    }

    private void run() {
        try {
            while (keepsRunning()) {
                try {
                    Delivery claimed = receiver.receive(Long.MAX_VALUE);
                    if (claimed == null) {
                        return;
                    }
                    deliver(claimed);
                } catch (InterruptedException ignored) {
                    // A listener that leaves the flag set must not end its own deliveries.
                }
            }
        } catch (WaybillException e) {
            synchronized (this) {
                running = false;
            }
            session.connection.report(JmsErrors.toJms(e));
        }
    }

    private synchronized boolean keepsRunning() {
        running = listener != null;
        return running;
    }

    private void deliver(Delivery claimed) throws InterruptedException {
        ReentrantLock turn = session.consumers.turn;
        if (!turn.tryLock()) {
            // Another of the session's listeners is busy. Meanwhile some other consumer may take the message.
            claimed.release();
            turn.lock();
            try {
                deliverInTurn(receiver.receive(0));
            } finally {
                turn.unlock();
            }
            return;
        }
        try {
            deliverInTurn(claimed);
        } finally {
            turn.unlock();
        }
    }

    private void deliverInTurn(@Nullable Delivery delivery) {
        if (delivery == null) {
            return;
        }
        MessageListener current = listener;
        if (current == null || !session.connection.isStarted()) {
            delivery.release();
            return;
        }
        Message message = Received.toJms(delivery, session);
        session.work.acceptForListener(delivery, () -> {
            try {
                current.onMessage(message);
                return true;
            } catch (RuntimeException | Error e) {
                LOG.log(Level.WARNING, "A MessageListener on " + receiver + " threw", e);
                delivery.recordFailure(e.toString());
                return false;
            }
        });
    }
}
