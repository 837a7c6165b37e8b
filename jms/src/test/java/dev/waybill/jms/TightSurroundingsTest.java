package dev.waybill.jms;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.store.postgres.testing.EachStore;
import jakarta.jms.Connection;
import jakarta.jms.DeliveryMode;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSProducer;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Message;
import jakarta.jms.MessageProducer;
import jakarta.jms.ResourceAllocationException;
import jakarta.jms.Session;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Each program runs in a JVM of its own, with a small heap and no temp folder. */
class TightSurroundingsTest {
    @TempDir
    Path folder;

    @Test
    void aMillionSubscribersAndTemporaryQueuesComeAndGo() throws Exception {
        // A store's first run makes certificates, and Bouncy Castle alone would fill this heap. No later run may load
        // it.
        new WaybillConnectionFactory("waybill:file:" + folder.resolve("store")).close();

        assertThat(run(Churn.class, "16m")).isEqualTo("done");
    }

    @Test
    @Tag(EachStore.TAG)
    void sixteenSendsOfTheLargestBodyWaitTheirTurn() throws Exception {
        assertThat(run(LargestSends.class, "256m")).endsWith("16 stored");
    }

    @Test
    @Tag(EachStore.TAG)
    void aTransactionIsRefusedBeforeItFillsTheHeapAndCanStillCommit() throws Exception {
        assertThat(run(EndlessTransaction.class, "64m")).endsWith("TOO_LARGE, and the rest stored");
    }

    @ParameterizedTest
    @ValueSource(strings = {"durable", "non-durable"})
    void stalledSubscribersLeaveRoomForOthersExpressMessages(String kind) throws Exception {
        assertThat(run(StalledSubscribers.class, "64m", "G1", kind)).endsWith("all delivered");
    }

    @Test
    @Tag(EachStore.TAG)
    void aSelectorFindsTheOnlyMatchBehindMoreThanTheHeapHolds() throws Exception {
        assertThat(run(DeepMatch.class, "48m")).endsWith("match");
    }

    /** 256 MiB has no room for a fourth copy. G1 never moves the three, so it needs room for the gaps between them too. */
    @ParameterizedTest
    @CsvSource({"256m, Serial", "384m, G1"})
    @Tag("slow")
    @Tag(EachStore.TAG)
    void theLargestBodyIsSignedSealedAndReceivedWithThreeCopiesAtMost(String heap, String collector) throws Exception {
        assertThat(run(LargestProtected.class, heap, collector, "")).endsWith("4 received");
    }

    @Test
    @Tag("slow")
    @Tag(EachStore.TAG)
    @Timeout(value = 20, unit = TimeUnit.MINUTES)
    void aMillionMessagesArePurgedAndAMillionExpire() throws Exception {
        assertThat(run(Millions.class, "256m")).endsWith("1000000 purged, 1000000 expired");
    }

    @Test
    void producersAtAFullQueueCloseFromOtherThreadsWithoutAHang() throws Exception {
        assertThat(run(ClosingWhenFull.class, "64m")).isEqualTo("all ended");
    }

    @Test
    void killsLeaveNoCopyOfTheNativeLibrary() throws Exception {
        for (int start = 0; start < 3; start++) {
            assertThat(run(Killed.class, "16m")).isEqualTo("started");
        }

        try (Stream<Path> files = Files.walk(folder)) {
            assertThat(files).noneMatch(file -> file.getFileName().toString().contains("rocksdbjni"));
        }
    }

    private String run(Class<?> program, String heap) throws Exception {
        return run(program, heap, "G1", "");
    }

    private String run(Class<?> program, String heap, String collector, String argument) throws Exception {
        Path output = folder.resolve("output");
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx" + heap,
                        // A heap that is still growing can scatter the largest arrays, which G1 never moves.
                        "-Xms" + heap,
                        "-XX:+Use" + collector + "GC",
                        "-XX:+ExitOnOutOfMemoryError",
                        "-Djava.io.tmpdir=" + Files.writeString(folder.resolve("no folder"), ""),
                        "-Dwaybill.data=" + folder,
                        "-cp",
                        System.getProperty("java.class.path"),
                        program.getName(),
                        EachStore.urlFor(folder.resolve("store")),
                        argument)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();
        try {
            process.waitFor();
            return Files.readString(output);
        } finally {
            process.destroyForcibly().waitFor();
        }
    }

    /** Each runs in a thread of its own. */
    private static void all(Stream<Callable<Object>> tasks) throws Exception {
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            for (Future<Object> ended : threads.invokeAll(tasks.toList())) {
                ended.get();
            }
        } finally {
            threads.shutdown();
        }
    }

    static final class Churn {
        public static void main(String[] arguments) throws JMSException {
            try (var waybill = new WaybillConnectionFactory(arguments[0]);
                    Connection own = waybill.createConnection()) {
                Session churning = own.createSession();
                for (int i = 0; i < 1_000_000; i++) {
                    churning.createConsumer(EmbeddedTestBase.NEWS).close();
                    churning.createTemporaryQueue().delete();
                }
            }
            System.out.print("done");
        }
    }

    static final class LargestSends {
        public static void main(String[] arguments) throws Exception {
            String body = "x".repeat(64 << 20);
            try (var waybill = new WaybillConnectionFactory(arguments[0])) {
                Callable<Object> sender = () -> {
                    try (JMSContext jms = waybill.createContext()) {
                        return jms.createProducer().send(EmbeddedTestBase.ORDERS, body);
                    }
                };
                all(Collections.nCopies(16, sender).stream());
                System.out.print(Waybill.of(waybill).depth("orders") + " stored");
            }
        }
    }

    static final class EndlessTransaction {
        public static void main(String[] arguments) {
            try (var waybill = new WaybillConnectionFactory(arguments[0]);
                    JMSContext jms = waybill.createContext(JMSContext.SESSION_TRANSACTED)) {
                int accepted = 0;
                try {
                    for (; ; accepted++) {
                        jms.createProducer().send(EmbeddedTestBase.ORDERS, new byte[100_000]);
                    }
                } catch (JMSRuntimeException refusal) {
                    jms.commit();
                    boolean stored = accepted > 0 && Waybill.of(waybill).depth("orders") == accepted;
                    System.out.print(refusal.getErrorCode() + (stored ? ", and the rest stored" : ""));
                }
            }
        }
    }

    /** Four subscribers fall behind, each by more than all express messages may take of this heap. */
    static final class StalledSubscribers {
        public static void main(String[] arguments) {
            try (var waybill = new WaybillConnectionFactory(arguments[0]);
                    JMSContext jms = waybill.createContext()) {
                List<JMSConsumer> stalled = Stream.of("a", "b", "c", "d")
                        .map(name -> arguments[1].equals("durable")
                                ? jms.createSharedDurableConsumer(EmbeddedTestBase.NEWS, name)
                                : jms.createConsumer(EmbeddedTestBase.NEWS))
                        .toList();
                JMSConsumer keen = jms.createConsumer(EmbeddedTestBase.NEWS);
                JMSConsumer elsewhere = jms.createConsumer(EmbeddedTestBase.ORDERS);
                JMSProducer express = jms.createProducer().setDeliveryMode(DeliveryMode.NON_PERSISTENT);
                boolean inOrder = true;
                for (byte number = 0; number < 100; number++) {
                    byte[] body = new byte[200_000];
                    body[0] = number;
                    express.send(EmbeddedTestBase.NEWS, body).send(EmbeddedTestBase.ORDERS, body);
                    inOrder &= isNext(keen, number) && isNext(elsewhere, number);
                }
                for (byte number = 0; number < 100; number++) {
                    inOrder &= isNext(stalled.get(0), number);
                }
                System.out.print(inOrder ? "all delivered" : "out of order");
            }
        }

        private static boolean isNext(JMSConsumer consumer, byte number) {
            return consumer.receiveBody(byte[].class)[0] == number;
        }
    }

    static final class DeepMatch {
        public static void main(String[] arguments) {
            try (var waybill = new WaybillConnectionFactory(arguments[0]);
                    JMSContext jms = waybill.createContext(JMSContext.SESSION_TRANSACTED)) {
                for (int sent = 1; sent <= 3000; sent++) {
                    jms.createProducer().send(EmbeddedTestBase.ORDERS, new byte[20_000]);
                    if (sent % 100 == 0) {
                        jms.commit();
                    }
                }
                jms.createProducer().setProperty("wanted", true).send(EmbeddedTestBase.ORDERS, "match");
                jms.commit();
                System.out.print(
                        jms.createConsumer(EmbeddedTestBase.ORDERS, "wanted").receiveBody(String.class));
            }
        }
    }

    static final class LargestProtected {
        public static void main(String[] arguments) throws Exception {
            try (var waybill = new WaybillConnectionFactory(arguments[0]);
                    JMSContext jms = waybill.createContext()) {
                QueueSettings settings =
                        QueueSettings.defaults().withEncryption(true).withRequiredSignature(true);
                Waybill.of(waybill).declareQueue("orders", settings);
                sendFour(waybill, "x".repeat(64 << 20));
                JMSConsumer consumer = jms.createConsumer(EmbeddedTestBase.ORDERS);
                int received = 0;
                while (consumer.receiveNoWait() != null) {
                    received++;
                }
                System.out.print(received + " received");
            }
        }

        private static void sendFour(WaybillConnectionFactory waybill, String body) throws Exception {
            Callable<Object> sender = () -> {
                try (JMSContext jms = waybill.createContext()) {
                    jms.createProducer().send(EmbeddedTestBase.ORDERS, body);
                    return true;
                }
            };
            all(Collections.nCopies(4, sender).stream());
        }
    }

    static final class Millions {
        public static void main(String[] arguments) throws Exception {
            var clock = new SettableClock(Instant.now());
            try (var waybill = new WaybillConnectionFactory(arguments[0], clock)) {
                sendAMillion(waybill);
                long purged = Waybill.of(waybill).purge("orders");
                sendAMillion(waybill);
                clock.advance(Duration.ofDays(1));
                while (Waybill.of(waybill).depth("orders") > 0) {
                    Thread.sleep(100);
                }
                System.out.print(
                        purged + " purged, " + Waybill.of(waybill).depth(Waybill.DEAD_LETTER_QUEUE) + " expired");
            }
        }

        private static void sendAMillion(WaybillConnectionFactory waybill) {
            try (JMSContext jms = waybill.createContext(JMSContext.SESSION_TRANSACTED)) {
                for (int sent = 1; sent <= 1_000_000; sent++) {
                    jms.createProducer().setTimeToLive(1000).send(EmbeddedTestBase.ORDERS, "x".repeat(300));
                    if (sent % 1000 == 0) {
                        jms.commit();
                    }
                }
            }
        }
    }

    static final class ClosingWhenFull {
        public static void main(String[] arguments) throws Exception {
            try (var waybill = new WaybillConnectionFactory(arguments[0]);
                    Connection connection = waybill.createConnection()) {
                var full = new CountDownLatch(9);
                List<Callable<Object>> tasks = new ArrayList<>();
                for (int i = 0; i < 9; i++) {
                    Session session = connection.createSession();
                    MessageProducer producer = session.createProducer(EmbeddedTestBase.ORDERS);
                    Message message = session.createTextMessage("x".repeat(100_000));
                    AutoCloseable owner = List.<AutoCloseable>of(producer, session, connection)
                            .get(i % 3);
                    tasks.add(() -> sendUntilClosed(producer, message, full));
                    tasks.add(() -> {
                        full.await();
                        owner.close();
                        return owner;
                    });
                }
                all(tasks.stream());
            }
            System.out.print("all ended");
        }

        private static Object sendUntilClosed(MessageProducer producer, Message message, CountDownLatch full)
                throws JMSException {
            while (true) {
                try {
                    producer.send(message, DeliveryMode.NON_PERSISTENT, Message.DEFAULT_PRIORITY, 0);
                } catch (ResourceAllocationException refused) {
                    full.countDown();
                } catch (jakarta.jms.IllegalStateException closed) {
                    return closed;
                }
            }
        }
    }

    static final class Killed {
        public static void main(String[] arguments) {
            new WaybillConnectionFactory(arguments[0])
                    .createContext()
                    .createProducer()
                    .send(EmbeddedTestBase.ORDERS, "a");
            System.out.print("started");
            Runtime.getRuntime().halt(0);
        }
    }
}
