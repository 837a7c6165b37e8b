package dev.waybill.store.file;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;

/**
 * How far the log is known to be synced, kept outside the log. RocksDB takes the first bad record for the log's end;
 * the mark tells a torn last write, which lies past it, from damage, which lies before it.
 *
 * <p>It is written after each sync, so it is never ahead. It uses no channel, which an interrupt would close.
 */
final class SyncMark implements AutoCloseable {
    private static final int SIZE_BYTES = 2 * Long.BYTES;

    private final RandomAccessFile file;
    private volatile boolean unforced;

    SyncMark(Path path) throws IOException {
        file = new RandomAccessFile(path.toFile(), "rw");
    }

    static long read(Path path) throws IOException {
        if (Files.exists(path) && Files.size(path) == SIZE_BYTES) {
            ByteBuffer bytes = ByteBuffer.wrap(Files.readAllBytes(path));
            long sequence = bytes.getLong();
            if (bytes.getLong() == ~sequence) {
                return sequence;
            }
        }
        throw new WaybillException(ErrorCode.STORE_DAMAGED, path + " is missing or damaged");
    }

    /** One thread at a time may call this. */
    void record(long sequence) throws IOException {
        file.seek(0);
        file.write(ByteBuffer.allocate(SIZE_BYTES)
                .putLong(sequence)
                .putLong(~sequence)
                .array());
        unforced = true;
    }

    /** Makes the mark itself survive a power cut. */
    void force() throws IOException {
        if (unforced) {
            unforced = false;
            file.getFD().sync();
        }
    }

    @Override
    public void close() throws IOException {
        try (file) {
            force();
        }
    }
}
