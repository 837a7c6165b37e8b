package dev.waybill.reactive.connector;

import java.util.concurrent.Flow;

/** How many more messages a subscriber has asked for. Mutiny refuses a request for fewer than one before it gets here. */
final class Demand implements Flow.Subscription {
    private long wanted;
    private boolean ended;

    @Override
    public synchronized void request(long more) {
        wanted = more > Long.MAX_VALUE - wanted ? Long.MAX_VALUE : wanted + more;
        notifyAll();
    }

    @Override
    public synchronized void cancel() {
        ended = true;
        notifyAll();
    }

    /** Returns once a message is wanted, or false if none ever will be. */
    synchronized boolean await() throws InterruptedException {
        while (wanted == 0 && !ended) {
            wait();
        }
        return !ended;
    }

    /** Counts a message against the demand. False if the subscriber has gone meanwhile. */
    synchronized boolean take() {
        wanted--;
        return !ended;
    }
}
