package dev.waybill.store.file;

import static dev.waybill.engine.FailureAssertions.assertFails;
import static dev.waybill.store.file.Fixtures.files;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.ErrorCode;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.rocksdb.RocksDB;
import org.rocksdb.RocksDBException;

/** A crash during a flush leaves two logs in use. The newer must not hide a loss in the older. */
class OlderLogDamageTest {
    private static final byte[] VALUE = new byte[100_000];

    @TempDir
    Path original;

    @TempDir
    Path crashed;

    private Path olderLog;
    private long tenthRecordEnd;

    @BeforeEach
    void crashBeforeTheFlush() throws IOException, RocksDBException {
        FileStore.open(original).close();
        try (StoreFolder folder = StoreFolder.open(original);
                var options = new RocksOptions(folder);
                var mark = new SyncMark(folder.syncMark());
                RocksDB rocks = RocksDB.open(options.get(), folder.database().toString())) {
            rocks.pauseBackgroundWork();
            Path first = files(original, ".log").get(0);
            for (int i = 1; files(original, ".log").size() == 1; i++) {
                rocks.put(Keys.PAYLOAD.of(i, 0), VALUE);
                tenthRecordEnd = i == 10 ? Files.size(first) : tenthRecordEnd;
            }
            rocks.syncWal();
            mark.record(rocks.getLatestSequenceNumber());
            Fixtures.copyAsACrashWouldLeave(original, crashed);
            olderLog = crashed.resolve(original.relativize(first));
            rocks.continueBackgroundWork();
        }
    }

    @Test
    void bothLogsAreReadWhenNeitherIsDamaged() throws IOException {
        try (StoreFolder folder = StoreFolder.open(crashed);
                Database database = Database.open(folder)) {
            long last = SyncMark.read(folder.syncMark());

            assertThat(database.get(Keys.PAYLOAD.of(1, 0))).isEqualTo(VALUE);
            assertThat(database.get(Keys.PAYLOAD.of(last, 0))).isEqualTo(VALUE);
        }
    }

    @Test
    void anOlderLogThatIsCutAtTheEndOfARecordIsReported() throws IOException {
        try (var file = new RandomAccessFile(olderLog.toFile(), "rw")) {
            file.setLength(tenthRecordEnd);
        }

        assertFails(ErrorCode.STORE_DAMAGED, crashed.toString(), () -> FileStore.open(crashed));
    }

    @Test
    void anOlderLogThatIsMissingIsReported() throws IOException {
        Files.delete(olderLog);

        assertFails(ErrorCode.STORE_DAMAGED, crashed.toString(), () -> FileStore.open(crashed));
    }
}
