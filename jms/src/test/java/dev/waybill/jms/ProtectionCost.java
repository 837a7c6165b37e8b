package dev.waybill.jms;

import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.stream.Stream;

/**
 * Measures what each protection costs. A message is sent durably, and later received in a transaction of its own. The
 * settings take turns in short rounds, and each is compared with the plain queue of its own round, so that a machine's
 * drift cancels out.
 *
 * <p>Arguments: a folder on the disk to measure, and the number of rounds.
 */
final class ProtectionCost {
    private static final String PLAIN = "plain";
    private static final int BODY_BYTES = 1024;
    private static final int WARM_UP_ROUNDS = 2;
    private static final long SENDING_NANOS = TimeUnit.MILLISECONDS.toNanos(300);

    private final WaybillConnectionFactory factory;
    private final ExecutorService pool;
    private final byte[] body = new byte[BODY_BYTES];

    private ProtectionCost(WaybillConnectionFactory factory, ExecutorService pool) {
        this.factory = factory;
        this.pool = pool;
        new Random(1).nextBytes(body);
    }

    public static void main(String[] arguments) throws Exception {
        Path folder = Files.createTempDirectory(Path.of(arguments[0]), "protection-cost");
        ExecutorService pool = Executors.newCachedThreadPool();
        try (var factory = new WaybillConnectionFactory("waybill:file:" + folder)) {
            queues().forEach(Waybill.of(factory)::declareQueue);
            System.out.println("| Threads | Queue | Messages/s | Of plain: median | Quartiles |");
            System.out.println("| --- | --- | --- | --- | --- |");
            for (int threads : new int[] {1, 16}) {
                new ProtectionCost(factory, pool).compare(threads, Integer.parseInt(arguments[1]));
            }
        } finally {
            pool.shutdown();
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(file);
                }
            }
        }
    }

    private static Map<String, QueueSettings> queues() {
        QueueSettings plain = QueueSettings.defaults().withEncryption(false);
        Map<String, QueueSettings> queues = new LinkedHashMap<>();
        queues.put(PLAIN, plain);
        queues.put("plain-again", plain);
        queues.put("encrypted", plain.withEncryption(true));
        queues.put("signed", plain.withRequiredSignature(true));
        queues.put("audited", plain.withAudit(true));
        queues.put(
                "all-three",
                plain.withEncryption(true).withRequiredSignature(true).withAudit(true));
        queues.put("end-to-end", plain.withRecipients(Set.of("system:owner")));
        return queues;
    }

    private void compare(int threads, int rounds) throws Exception {
        List<Map<String, Double>> rates = new ArrayList<>();
        List<String> order = new ArrayList<>(queues().keySet());
        var shuffling = new Random(threads);
        for (int round = -WARM_UP_ROUNDS; round < rounds; round++) {
            Collections.shuffle(order, shuffling);
            Map<String, Double> rate = new LinkedHashMap<>();
            for (String queue : order) {
                rate.put(queue, messagesPerSecond(queue, threads));
            }
            if (round >= 0) {
                rates.add(rate);
            }
        }
        for (String queue : queues().keySet()) {
            double[] own =
                    rates.stream().mapToDouble(rate -> rate.get(queue)).sorted().toArray();
            double[] shares = rates.stream()
                    .mapToDouble(rate -> 100 * rate.get(queue) / rate.get(PLAIN))
                    .sorted()
                    .toArray();
            System.out.printf(
                    "| %d | %s | %,.0f | %.0f%% | %.0f-%.0f%% |%n",
                    threads, queue, own[rounds / 2], shares[rounds / 2], shares[rounds / 4], shares[rounds * 3 / 4]);
        }
    }

    private double messagesPerSecond(String queue, int threads) throws Exception {
        var sent = new LongAdder();
        var received = new LongAdder();
        long start = System.nanoTime();
        inParallel(threads, () -> {
            try (JMSContext jms = factory.createContext()) {
                while (System.nanoTime() - start < SENDING_NANOS) {
                    jms.createProducer().send(new WaybillQueue(queue), body);
                    sent.increment();
                }
            }
            return null;
        });
        inParallel(threads, () -> {
            try (JMSContext jms = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
                JMSConsumer consumer = jms.createConsumer(new WaybillQueue(queue));
                while (consumer.receiveBodyNoWait(byte[].class) != null) {
                    jms.commit();
                    received.increment();
                }
            }
            return null;
        });
        if (sent.sum() != received.sum()) {
            throw new IllegalStateException(queue + ": sent " + sent + ", but received " + received);
        }
        return sent.sum() * 1e9 / (System.nanoTime() - start);
    }

    private void inParallel(int threads, Callable<Object> work) throws Exception {
        for (Future<Object> ended : pool.invokeAll(Collections.nCopies(threads, work))) {
            ended.get();
        }
    }
}
