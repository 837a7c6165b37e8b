package dev.waybill.store.file;

import static dev.waybill.store.file.Fixtures.PLAIN;
import static dev.waybill.store.file.Fixtures.files;
import static dev.waybill.store.file.Fixtures.put;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.engine.store.Store;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.function.Consumer;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** What {@link TableFile} and {@link LogFile} make of damaged bytes. */
class RawFilesTest {
    private static final int ROUNDS = 1000;

    private final Random chance = new Random(1);
    private byte[] table;
    private byte[] log;
    private int logNumber;

    private record Read(long sequence, ByteBuffer key, ByteBuffer value) {}

    @BeforeEach
    void fill(@TempDir Path folder) throws IOException {
        try (Store store = FileStore.open(folder)) {
            for (int i = 0; i < 20; i++) {
                byte[] payload = new byte[i == 10 ? 40_000 : 1500];
                chance.nextBytes(payload);
                put(store, payload, PLAIN);
            }
            Path file = files(folder, ".log").get(0);
            log = Files.readAllBytes(file);
            logNumber = Integer.parseInt(file.getFileName().toString().replace(".log", ""));
        }
        table = Files.readAllBytes(files(folder, ".sst").get(0));
    }

    @Test
    void aDamagedTableGivesNothingThatWasNotWritten() {
        List<Read> written = readTable(table);
        assertThat(written).hasSizeGreaterThan(40);

        for (int i = 0; i < ROUNDS; i++) {
            assertThat(written.containsAll(readTable(damaged(table))))
                    .as("round " + i)
                    .isTrue();
        }
    }

    @Test
    void aDamagedLogGivesNothingThatWasNotWritten() throws IOException {
        List<Read> written = readLog(log);
        assertThat(written).hasSizeGreaterThan(40);

        for (int i = 0; i < ROUNDS; i++) {
            assertThat(written.containsAll(readLog(damaged(log))))
                    .as("round " + i)
                    .isTrue();
        }
    }

    @Test
    void aTableWithNoFooterIsReadUnlessItsFirstBlockIsDamagedToo() {
        byte[] cut = Arrays.copyOf(table, table.length - 10);
        assertThat(readTable(cut)).isEqualTo(readTable(table));

        cut[1000] ^= 1;
        assertThat(readTable(cut)).isEmpty();
    }

    @Test
    void aSoundTableThatGivesFewerRecordsThanItCountsIsNotPassed() {
        int records = readTable(table).size();

        assertThat(new TableFile(table).readSound(records, record -> {})).isTrue();
        assertThat(new TableFile(table).readSound(records + 1, record -> {})).isFalse();
    }

    /** A million keys of 16 KiB, each of which takes 5 bytes because it shares all with the last. */
    @Test
    void bytesThatLookLikeManyLongKeysTakeNoMemory() {
        ByteBuffer bytes = ByteBuffer.allocate(6 << 20);
        bytes.put(new byte[] {0, -128, -128, 1, 0, 'A'}).position(5 + (16 << 10));
        while (bytes.remaining() >= 5) {
            bytes.put(new byte[] {-128, -128, 1, 0, 0});
        }

        assertThat(readTable(bytes.array())).isEmpty();
    }

    /** To read on to the end from each restart would take ten billion steps. */
    @Test
    @Timeout(60)
    void bytesThatLookLikeOneEndlessBlockAreSearchedInLinearTime() {
        ByteBuffer bytes = ByteBuffer.allocate(table.length + (2 << 20)).put(table);
        for (int i = 0; bytes.remaining() >= 12; i++) {
            bytes.put(i % 16 == 0 ? new byte[] {0, 9, 0, 'A', 1, 1, 1, 1, 1, 1, 1, 1} : new byte[] {9, 0, 0});
        }

        assertThat(readTable(bytes.array())).isEqualTo(readTable(table));
    }

    /** Cut short or not, and with a few runs of noise, zeros or the largest lengths. */
    private byte[] damaged(byte[] whole) {
        byte[] bytes = Arrays.copyOf(whole, chance.nextBoolean() ? whole.length : 1 + chance.nextInt(whole.length));
        for (int runs = chance.nextInt(4); runs > 0; runs--) {
            int from = chance.nextInt(chance.nextBoolean() ? bytes.length : Math.min(bytes.length, 40));
            int to = Math.min(bytes.length, from + 1 + chance.nextInt(8));
            Arrays.fill(bytes, from, to, (byte) (chance.nextBoolean() ? chance.nextInt() : -chance.nextInt(2)));
        }
        return bytes;
    }

    private static List<Read> readTable(byte[] bytes) {
        List<Read> all = new ArrayList<>();
        new TableFile(bytes).readGoodBlocks(into(all));
        return all;
    }

    private List<Read> readLog(byte[] bytes) throws IOException {
        List<Read> all = new ArrayList<>();
        new LogFile(logNumber, into(all)).read(new ByteArrayInputStream(bytes));
        return all;
    }

    private static Consumer<RawRecord> into(List<Read> all) {
        return record -> all.add(new Read(
                record.sequence(),
                ByteBuffer.wrap(record.key()),
                record.value() == null ? null : ByteBuffer.wrap(record.value())));
    }
}
