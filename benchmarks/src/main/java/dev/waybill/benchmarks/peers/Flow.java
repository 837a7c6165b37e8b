package dev.waybill.benchmarks.peers;

import dev.waybill.benchmarks.Fork;
import dev.waybill.benchmarks.Samples;
import jakarta.jms.JMSException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

/** Producers and consumers running at the same time on one destination. */
final class Flow {
    private static final long SECOND = 1_000_000_000L;
    /** Producers pause beyond this lead, so that a run measures flow and not backlog. */
    private static final int MAX_IN_FLIGHT = 5_000;

    private final List<Client.Sender> senders = new ArrayList<>();
    private final List<Client.Receiver> receivers = new ArrayList<>();
    private final List<Deliveries> tallies = new ArrayList<>();
    private final List<Thread> consumerThreads = new ArrayList<>();
    private final AtomicLong sent = new AtomicLong();
    private volatile Samples latencyMicros = new Samples();
    private volatile boolean stopping;

    Flow(Provider.Connections connections, Workload workload, String name) throws JMSException {
        for (int c = 0; c < workload.consumers; c++) {
            if (c == 0 || workload == Workload.FANOUT) {
                tallies.add(new Deliveries(workload.producers));
            }
            var receiver = new Client.Receiver(connections, workload, name, c, tallies.get(tallies.size() - 1));
            receivers.add(receiver);
            consumerThreads.add(Fork.spawn(() -> consume(receiver)));
        }
        for (int p = 0; p < workload.producers; p++) {
            senders.add(new Client.Sender(connections, workload, name, p));
        }
    }

    /** Sends flat out, waits for the last delivery, and returns messages per second over that whole time. */
    double saturate(int seconds) throws InterruptedException {
        long before = sent.get();
        long start = System.nanoTime();
        List<Thread> threads = new ArrayList<>();
        for (var sender : senders) {
            threads.add(Fork.spawn(() -> produce(sender, start + seconds * SECOND)));
        }
        for (Thread thread : threads) {
            thread.join();
        }
        awaitDelivery();
        return (sent.get() - before) * 1e9 / (System.nanoTime() - start);
    }

    /** Sends at a fixed rate and returns the microseconds from send to receive. A late send counts from when it was due. */
    Samples pace(int seconds, int perSecond) throws JMSException {
        latencyMicros = new Samples();
        long start = System.nanoTime();
        for (long i = 1; i <= (long) seconds * perSecond; i++) {
            long due = start + i * SECOND / perSecond;
            boolean late = System.nanoTime() > due;
            while (System.nanoTime() < due) {
                LockSupport.parkNanos(due - System.nanoTime());
            }
            senders.get(0).send(late ? due : System.nanoTime());
            sent.incrementAndGet();
        }
        awaitDelivery();
        return latencyMicros;
    }

    /** Lets the consumers run dry, and checks that everything arrived exactly once. */
    void finish() throws InterruptedException, JMSException {
        stopping = true;
        for (Thread thread : consumerThreads) {
            thread.join();
        }
        for (var sender : senders) {
            tallies.forEach(tally -> tally.verify(sender.id, sender.sent));
            sender.close();
        }
        for (var receiver : receivers) {
            receiver.close();
        }
    }

    private void produce(Client.Sender sender, long deadline) throws JMSException {
        while (System.nanoTime() < deadline || sender.midBatch()) {
            if (!sender.midBatch() && sent.get() - delivered() > MAX_IN_FLIGHT) {
                LockSupport.parkNanos(200_000);
            } else {
                sender.send(0);
                sent.incrementAndGet();
            }
        }
    }

    private void consume(Client.Receiver receiver) throws JMSException {
        while (true) {
            if (!receiver.receive(200)) {
                if (stopping) {
                    return;
                }
            } else if (receiver.stamp() != 0) {
                latencyMicros.add((System.nanoTime() - receiver.stamp()) / 1e3);
            }
        }
    }

    private long delivered() {
        long least = Long.MAX_VALUE;
        for (Deliveries tally : tallies) {
            least = Math.min(least, tally.count());
        }
        return least;
    }

    private void awaitDelivery() {
        long deadline = System.nanoTime() + 60 * SECOND;
        while (delivered() < sent.get()) {
            if (System.nanoTime() > deadline) {
                throw new IllegalStateException("sent " + sent + ", received " + delivered());
            }
            LockSupport.parkNanos(1_000_000);
        }
    }
}
