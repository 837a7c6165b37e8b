package dev.waybill.store.file;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Reads the good blocks of one of RocksDB's tables, with neither its index nor the list of tables. RocksDB's own reader hides the
 * deletions and the order of changes, without which consumed messages would come back.
 */
final class TableFile {
    /** The layout that is read here. */
    static final int FORMAT_VERSION = 7;

    private static final int FOOTER_BYTES = 53;
    private static final int FOOTER_CHECKSUM_AT = 5;
    private static final int FOOTER_SALT_AT = 9;
    private static final int KEYS_PER_RESTART = 16;
    private static final int LONGEST_KEY = 1 << 16;

    private final byte[] bytes;
    private final ByteBuffer in;

    /** A block, with what its stored checksum has in it besides its bytes' own. */
    private record Block(List<Supplier<RawRecord>> records, int salt, int end) {}

    TableFile(byte[] bytes) {
        this.bytes = bytes;
        in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /**
     * Each table's checksums have a random salt, so a message's body cannot pass for a block.
     *
     * @param verified whether RocksDB has found the whole table sound, whatever its kind of checksum
     */
    void read(boolean verified, Consumer<RawRecord> records) {
        Integer salt = salt();
        for (int at = 0; at < bytes.length; ) {
            Block block = blockAt(at);
            if (block != null && (verified || Objects.equals(salt, block.salt()))) {
                block.records().forEach(one -> records.accept(one.get()));
                at = block.end();
            } else if (verified) {
                return;
            } else {
                at++;
            }
        }
    }

    /** If it is the footer that is damaged, the first block tells. */
    private @Nullable Integer salt() {
        int at = bytes.length - FOOTER_BYTES;
        if (at >= 0) {
            byte[] footer = Arrays.copyOfRange(bytes, at, bytes.length);
            Arrays.fill(footer, FOOTER_CHECKSUM_AT, FOOTER_SALT_AT, (byte) 0);
            int salt = in.getInt(at + FOOTER_SALT_AT);
            if (in.getInt(at + FOOTER_CHECKSUM_AT) == RawRecord.checksum(footer, 0, FOOTER_BYTES) + (salt ^ at)) {
                return salt;
            }
        }
        Block first = blockAt(0);
        return first == null ? null : first.salt();
    }

    /** Null unless the bytes there have the form of a block of keys. */
    private @Nullable Block blockAt(int start) {
        // The first key shares nothing with one before it.
        if (start + Integer.BYTES > bytes.length || bytes[start] != 0 || bytes[start + 1] == 0) {
            return null;
        }
        in.position(start);
        List<Supplier<RawRecord>> records = new ArrayList<>();
        try {
            // The list of restarts begins with the offset 0, as no key does.
            for (byte[] key = {}; in.getShort(in.position()) != 0; ) {
                key = readEntry(key, records);
                if (key == null) {
                    return null;
                }
            }
            int restarts = (records.size() + KEYS_PER_RESTART - 1) / KEYS_PER_RESTART;
            // Their number follows them, and then the kind of compression.
            int checksumAt = in.position() + (restarts + 1) * Integer.BYTES + 1;
            int salted = in.getInt(checksumAt) - RawRecord.checksum(bytes, start, checksumAt - start);
            return new Block(records, salted ^ start, checksumAt + Integer.BYTES);
        } catch (BufferUnderflowException | IndexOutOfBoundsException pastTheEnd) {
            return null;
        }
    }

    /** Returns its key, which ends with its sequence and type, or null if that is none of the store's. */
    private byte @Nullable [] readEntry(byte[] previous, List<Supplier<RawRecord>> records) {
        int shared = RawRecord.varint(in);
        int own = RawRecord.length(in);
        int valueBytes = RawRecord.length(in);
        if (shared > previous.length || own > LONGEST_KEY || shared + own <= Long.BYTES) {
            return null;
        }
        byte[] key = Arrays.copyOf(previous, shared + own);
        int valueAt = in.get(key, shared, own).position();
        int nameBytes = key.length - Long.BYTES;
        long tail = ByteBuffer.wrap(key).order(ByteOrder.LITTLE_ENDIAN).getLong(nameBytes);
        int type = (int) (tail & 0xFF);
        if (key[0] < 'A' || key[0] > 'Z' || type > RawRecord.PUT || valueBytes > in.remaining()) {
            return null;
        }
        in.position(valueAt + valueBytes);
        records.add(() -> new RawRecord(
                tail >>> Byte.SIZE,
                Arrays.copyOf(key, nameBytes),
                type == RawRecord.DELETION ? null : Arrays.copyOfRange(bytes, valueAt, valueAt + valueBytes)));
        return key;
    }
}
