package dev.waybill.store.file;

import static dev.waybill.engine.FailureAssertions.assertFails;
import static dev.waybill.store.file.Fixtures.files;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.ErrorCode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.rocksdb.RocksDBException;
import org.rocksdb.Status;

/** What follows when RocksDB says that the disk is full. The trials fill a real one. */
class ReopeningTest {
    private static final String APPENDING = "While appending to file: %s: No space left on device";
    private static final byte[] KEY = Keys.PAYLOAD.of(1, 0);
    private static final byte[] VALUE = {7};

    private final AtomicInteger tries = new AtomicInteger();
    private StoreFolder folder;
    private Database database;
    private Path log;

    /** The folder's name has a word that RocksDB's errors use too. */
    @BeforeEach
    void writeWithoutASync(@TempDir Path parent) throws IOException {
        folder = StoreFolder.open(parent.resolve("async"));
        database = Database.open(folder);
        var changes = new Changes();
        changes.put(KEY, VALUE);
        database.write(changes);
        log = files(folder.database(), ".log").get(0);
    }

    @AfterEach
    void close() throws IOException {
        database.close();
        folder.close();
    }

    @ParameterizedTest
    @ValueSource(strings = {APPENDING, "While appending to file: %s: Aucun espace disponible sur le volume"})
    void aWriteIsRepeatedAndNothingBeforeItIsLost(String words) {
        failOnce(words);

        assertThat(tries).hasValue(2);
        assertThat(database.get(KEY)).isEqualTo(VALUE);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "While fdatasync: %s: No space left on device",
                "FlushFileBuffers failed at Sync() for: %s: There is not enough space on the disk."
            })
    void aFailedSyncOfTheLogIsNotRepeated(String words) {
        assertFails(ErrorCode.STORE_UNAVAILABLE, "space", () -> failOnce(words));
        assertThat(tries).hasValue(1);
    }

    @Test
    void noSyncSucceedsOnceTheLogHasLostAWrite() throws IOException {
        Files.write(log, new byte[0]);

        assertFails(ErrorCode.STORE_DAMAGED, "lost its last writes", () -> failOnce(APPENDING));
        assertFails(ErrorCode.CLOSED, database::sync);
        assertFails(ErrorCode.CLOSED, () -> database.get(KEY));
    }

    @Test
    void aLogThatHasLostASyncedWriteIsLeftAsItIs() throws IOException {
        database.sync();
        byte[] damaged = Files.readAllBytes(log);
        damaged[damaged.length - 1] ^= 1;
        Files.write(log, damaged);

        assertFails(ErrorCode.STORE_DAMAGED, "were synced", () -> failOnce(APPENDING));
        assertThat(log).hasBinaryContent(damaged);
    }

    @Test
    void aWriteWithinAScanFailsIfItIsNotToWait() {
        database.handle().stopAwaitingRoom();

        assertFails(
                ErrorCode.STORE_UNAVAILABLE,
                "No space left",
                () -> database.forEach(Keys.PAYLOAD, (key, value) -> failOnce(APPENDING)));
    }

    private void failOnce(String words) {
        database.handle().runWithRoom(database.ballast(), rocks -> {
            if (tries.incrementAndGet() == 1) {
                throw new RocksDBException(
                        new Status(Status.Code.IOError, Status.SubCode.NoSpace, words.formatted(log)));
            }
        });
    }
}
