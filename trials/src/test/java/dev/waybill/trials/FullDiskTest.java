package dev.waybill.trials;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.waybill.engine.Mounts;
import dev.waybill.engine.store.StoreProvider;
import dev.waybill.jms.WaybillConnectionFactory;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.ResourceAllocationRuntimeException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** A small tmpfs, which really runs out. The engine is never restarted. */
@Tag("root")
@Timeout(value = 90, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class FullDiskTest {
    private static final String PADDING = " ".repeat(2000);

    @TempDir
    Path folder;

    private final Mounts mounts = new Mounts();
    private Path disk;
    private WaybillConnectionFactory factory;
    private JMSContext jms;
    private int sent;
    private int received;

    @BeforeEach
    void start() throws IOException {
        disk = mounts.tmpfs(folder.resolve("disk"), 64);
        factory = Embedded.open(disk);
        jms = factory.createContext();
    }

    @AfterEach
    void nothingIsLostOrDamaged() throws IOException {
        try (mounts) {
            // After a failure, the close would wait for a send that waits for room.
            Files.deleteIfExists(disk.resolve("filler"));
            factory.close();
            assertThat(Embedded.inspect(disk, folder).faults()).isEmpty();
            try (var again = Embedded.open(disk)) {
                assertThat(Embedded.texts(again, "orders"))
                        .isEqualTo(IntStream.range(received, sent)
                                .mapToObj(Integer::toString)
                                .toList());
            }
        }
    }

    @Test
    void whenItsOwnMessagesFillIt() {
        long freeAtFirst = factory.waybill().operator().node().freeBytes();
        for (int time = 0; time < 3; time++) {
            assertSendsEndInFull();
            assertThat(sent - received).isGreaterThan(3000);

            drain();
            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(
                            () -> assertThat(factory.waybill().operator().node().freeBytes())
                                    .isGreaterThan(freeAtFirst - (5 << 20)));
            awaitSending();
        }
    }

    @Test
    void theBallastIsThereBeforeTheFirstSend() {
        Path store = disk.resolve("other");
        try (var other = StoreProvider.openUrl("waybill:file:" + store)) {
            assertThat(store.resolve("BALLAST")).as("the ballast of %s", other).isNotEmptyFile();
        }
    }

    @RepeatedTest(10)
    void whenAnotherProgramFillsIt() throws IOException {
        IntStream.range(0, 2000).forEach(i -> send());
        Path filler = Mounts.fill(disk);

        assertSendsEndInFull();
        drain();
        Files.delete(filler);

        awaitSending();
    }

    @RepeatedTest(5)
    void whenAnotherProgramTakesEveryByteThatComesFreeUnderLoad() throws Exception {
        IntStream.range(0, 2000).forEach(i -> send());
        var greedy = new AtomicBoolean(true);
        var program = new FutureTask<>(() -> {
            Path filler;
            do {
                filler = Mounts.fill(disk);
            } while (greedy.get());
            return filler;
        });
        new Thread(program).start();
        // A write that has begun waits for room.
        CompletableFuture<Void> sending = CompletableFuture.runAsync(this::assertSendsEndInFull);
        await().atMost(Duration.ofMinutes(1))
                .until(() -> !factory.waybill().operator().health().acceptsSends());
        Thread.sleep(1000);
        greedy.set(false);
        Files.delete(program.get());

        sending.join();
        awaitSending();
        drain();
        awaitSending();
    }

    private void send() {
        Embedded.send(jms, "orders", sent + PADDING);
        sent++;
    }

    private void assertSendsEndInFull() {
        assertThatThrownBy(() -> IntStream.range(0, 100_000).forEach(i -> send()))
                .isInstanceOf(ResourceAllocationRuntimeException.class)
                .hasMessageContainingAll("is full", disk.toString(), "bytes are free");
    }

    private void drain() {
        try (JMSContext reader = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
            JMSConsumer consumer = reader.createConsumer(reader.createQueue("orders"));
            while (received < sent) {
                assertThat(consumer.receiveBody(String.class, 30_000)).isEqualTo(received + PADDING);
                try {
                    reader.commit();
                    received++;
                } catch (JMSRuntimeException noRoomJustNow) {
                    assertThat(noRoomJustNow).hasMessageContaining("is full");
                }
            }
        }
    }

    private void awaitSending() {
        await().atMost(Duration.ofMinutes(1))
                .ignoreException(ResourceAllocationRuntimeException.class)
                .until(() -> {
                    IntStream.range(0, 100).forEach(i -> send());
                    return true;
                });
    }
}
