package dev.waybill.store.file;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.zip.CRC32C;

/** The file in which {@link Deliveries} notes what RocksDB does not have yet. It is never synced. */
final class DeliveryLog implements AutoCloseable {
    private static final byte FORMAT = 1;
    private static final int CHECKED_BYTES = 2 + 3 * Long.BYTES + 2 * Integer.BYTES;
    private static final int LINE_BYTES = CHECKED_BYTES + Integer.BYTES;

    /** No channel, which an interrupt would close. */
    private final RandomAccessFile file;

    private boolean rewinds;

    /** The time of arrival tells the entry from another store's, if files were mixed by hand. */
    record Line(boolean removed, long queue, long id, long arrivedAt, int deliveries, int attempts) {}

    /** Starts it blank, but with room for its lines, so that none meets a full disk. */
    DeliveryLog(Path path, int lines) throws IOException {
        file = new RandomAccessFile(path.toFile(), "rw");
        clear();
        file.write(new byte[lines * LINE_BYTES]);
        rewinds = true;
    }

    /** Leaves out what a power cut has torn. */
    static List<Line> read(Path path) throws IOException {
        byte[] all = Files.exists(path) ? Files.readAllBytes(path) : new byte[0];
        List<Line> lines = new ArrayList<>();
        for (int at = 0; at + LINE_BYTES <= all.length; at += LINE_BYTES) {
            byte[] bytes = Arrays.copyOfRange(all, at, at + LINE_BYTES);
            ByteBuffer in = ByteBuffer.wrap(bytes);
            if (in.get() == FORMAT && in.getInt(CHECKED_BYTES) == checksum(bytes)) {
                lines.add(new Line(in.get() != 0, in.getLong(), in.getLong(), in.getLong(), in.getInt(), in.getInt()));
            }
        }
        return lines;
    }

    void add(Line line) {
        byte[] bytes = new byte[LINE_BYTES];
        ByteBuffer.wrap(bytes)
                .put(FORMAT)
                .put((byte) (line.removed() ? 1 : 0))
                .putLong(line.queue())
                .putLong(line.id())
                .putLong(line.arrivedAt())
                .putInt(line.deliveries())
                .putInt(line.attempts())
                .putInt(checksum(bytes));
        try {
            if (rewinds) {
                file.seek(0);
                rewinds = false;
            }
            file.write(bytes);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Has the next lines overwrite the first. */
    void rewind() {
        rewinds = true;
    }

    void clear() throws IOException {
        file.setLength(0);
    }

    @Override
    public void close() throws IOException {
        file.close();
    }

    private static int checksum(byte[] line) {
        var crc = new CRC32C();
        crc.update(line, 0, CHECKED_BYTES);
        return (int) crc.getValue();
    }
}
