package dev.waybill.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.waybill.api.Waybill;
import dev.waybill.api.operate.Finding;
import dev.waybill.api.operate.Operator;
import dev.waybill.api.operate.QueueStatus;
import dev.waybill.engine.backup.Inspector;
import dev.waybill.engine.backup.Report;
import dev.waybill.security.keys.KeySettings;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Instant;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code store-format-2.zip} is a store as the last release of that format left it, with keys that guard nothing else. */
class Format2StoreTest {
    private static final Instant WHEN_FILLED = Instant.parse("2027-01-01T00:00:00Z");

    @TempDir
    Path folder;

    @ParameterizedTest
    @ValueSource(ints = {0, 1})
    void itsMessagesAreThereAndAreCountedByState(int earlierStarts) throws IOException {
        ReleasedStoreTest.unpack("/store-format-2.zip", folder);
        IntStream.range(0, earlierStarts).forEach(start -> open().close());
        try (var factory = open();
                JMSContext jms = factory.createContext()) {
            Operator operator = Waybill.of(factory).operator();

            assertThat(operator.queues())
                    .filteredOn(queue -> queue.depth() > 0)
                    .extracting(
                            QueueStatus::name,
                            QueueStatus::ready,
                            QueueStatus::scheduled,
                            QueueStatus::blocked,
                            QueueStatus::dead)
                    .containsExactly(
                            tuple("orders", 1L, 1L, 2L, 2L),
                            tuple("slow", 0L, 1L, 0L, 0L),
                            tuple(Waybill.DEAD_LETTER_QUEUE, 2L, 0L, 0L, 0L));
            assertThat(operator.status("slow").findings())
                    .extracting(Finding::kind)
                    .containsExactly(Finding.Kind.RETRYING);

            assertThat(Waybill.of(factory).replay(Waybill.DEAD_LETTER_QUEUE, null))
                    .isEqualTo(2);
            JMSConsumer orders = jms.createConsumer(jms.createQueue("orders"));
            assertThat(Stream.generate(() -> orders.receiveBody(String.class, 60_000))
                            .limit(5))
                    .containsExactly("first", "second", "third", "poison 1", "poison 2");
            assertThat(operator.status("orders"))
                    .extracting(QueueStatus::scheduled, QueueStatus::blocked, QueueStatus::dead)
                    .containsExactly(1L, 0L, 0L);
        }
    }

    @Test
    void theUpgradeBeginsWithACheckpointThatIsAWholeStoreOfTheOldFormat(@TempDir Path scratch) throws IOException {
        ReleasedStoreTest.unpack("/store-format-2.zip", folder);
        var keys = KeySettings.in(folder.resolve("keys"));
        long messages =
                Inspector.ofStore("waybill:file:" + folder, keys, scratch).messages();
        try (var factory = open()) {
            assertThat(Waybill.of(factory).purge("orders")).isPositive();
        }

        Path kept = folder.resolve("before-upgrade-from-2");
        assertThat(kept.resolve("FORMAT")).hasContent("waybill-file-store 2");
        assertThat(Inspector.ofStore("waybill:file:" + kept, keys, scratch).messages())
                .isEqualTo(messages);
    }

    @Test
    void itCanBeInspectedBeforeAnUpgradeAndKeepsItsFormat(@TempDir Path scratch) throws IOException {
        ReleasedStoreTest.unpack("/store-format-2.zip", folder);
        Report report = Inspector.ofStore("waybill:file:" + folder, KeySettings.in(folder.resolve("keys")), scratch);

        assertThat(report.faults()).isEmpty();
        assertThat(report.messages()).isGreaterThanOrEqualTo(7);
        assertThat(folder.resolve("FORMAT")).hasContent("waybill-file-store 2");
    }

    private WaybillConnectionFactory open() {
        return new WaybillConnectionFactory("waybill:file:" + folder, new SettableClock(WHEN_FILLED));
    }
}
