package dev.waybill.store.file;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.Consumer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * Reads the good blocks of one of RocksDB's tables, with neither its index nor the list of tables. RocksDB's own reader hides the
 * deletions and the order of changes, without which consumed messages would come back.
 */
final class TableFile {
    /** The layout that is read here. */
    static final int FORMAT_VERSION = 7;

    /** RocksDB adds no key to a block that has reached this size. */
    static final int BLOCK_BYTES = 16 << 10;

    private static final int FOOTER_BYTES = 53;
    private static final int FOOTER_CHECKSUM_AT = 5;
    private static final int FOOTER_SALT_AT = 9;
    private static final int KEYS_PER_RESTART = 16;
    private static final int LONGEST_KEY = 1 << 16;
    private static final int LONGEST_SECOND_BLOCK = 128 << 10;

    private final byte[] bytes;
    private final ByteBuffer in;

    /** The key that was last read. It ends with its sequence and type, and the next may share its beginning. */
    private final ByteBuffer key = ByteBuffer.allocate(LONGEST_KEY).order(ByteOrder.LITTLE_ENDIAN);

    /** A block, with what its stored checksum has in it besides its bytes' own. */
    private record Block(int start, int end, int records, int salt) {}

    TableFile(byte[] bytes) {
        this.bytes = bytes;
        in = ByteBuffer.wrap(bytes).order(ByteOrder.LITTLE_ENDIAN);
    }

    /** For a table that RocksDB has found sound, whatever its kind of checksum. Returns whether it read as many as RocksDB counts. */
    boolean readSound(long count, Consumer<RawRecord> records) {
        long left = count;
        for (Block block = blockAt(0); block != null && left > 0; block = blockAt(block.end())) {
            read(block, records);
            left -= block.records();
        }
        return left == 0;
    }

    /** Each table's checksums have a random salt, so a message's body cannot pass for a block. */
    void readGoodBlocks(Consumer<RawRecord> records) {
        Integer salt = salt();
        for (int at = 0; salt != null && at < bytes.length; ) {
            Block block = blockAt(at);
            if (block != null && block.salt() == salt) {
                read(block, records);
                at = block.end();
            } else {
                at++;
            }
        }
    }

    /** If the footer is damaged, the first two blocks tell. One alone would vouch for itself, whatever was done to it. */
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
        return first != null && isBlockWith(first.salt(), first.end()) ? first.salt() : null;
    }

    /** It need not be a block of keys, so its end is found by its checksum. */
    private boolean isBlockWith(int salt, int start) {
        var crc = new CRC32C();
        for (int at = start; at < bytes.length - Integer.BYTES && at - start < LONGEST_SECOND_BLOCK; at++) {
            crc.update(bytes[at]);
            if (in.getInt(at + 1) == RawRecord.checksum(crc) + (salt ^ start)) {
                return true;
            }
        }
        return false;
    }

    /** Null unless the bytes there have the form of a block of keys. They may be anything, so it keeps none of them. */
    private @Nullable Block blockAt(int start) {
        // The first key shares nothing with one before it.
        if (start > bytes.length - Integer.BYTES || bytes[start] != 0 || bytes[start + 1] == 0) {
            return null;
        }
        in.position(start);
        try {
            int records = 0;
            // The list of restarts begins with the offset 0, as no key does.
            for (; in.getShort(in.position()) != 0; records++) {
                // A body may look like endless keys, and the search would read on to its end from each of them.
                boolean isPastABlock = in.position() - start > BLOCK_BYTES;
                // Between restarts, a key shares all that it can with the one before it.
                boolean needsNextLetter = records % KEYS_PER_RESTART != 0 && bytes[in.position()] == 0;
                byte letter = key.get(0);
                if (isPastABlock || readEntry() < 0 || (needsNextLetter && key.get(0) <= letter)) {
                    return null;
                }
            }
            int restarts = (records + KEYS_PER_RESTART - 1) / KEYS_PER_RESTART;
            // Their number follows them, and then the kind of compression.
            int checksumAt = in.position() + (restarts + 1) * Integer.BYTES + 1;
            int salted = in.getInt(checksumAt) - RawRecord.checksum(bytes, start, checksumAt - start);
            return new Block(start, checksumAt + Integer.BYTES, records, salted ^ start);
        } catch (BufferUnderflowException | IndexOutOfBoundsException pastTheEnd) {
            return null;
        }
    }

    private void read(Block block, Consumer<RawRecord> records) {
        in.position(block.start());
        for (int i = 0; i < block.records(); i++) {
            int valueAt = readEntry();
            byte[] name = new byte[key.limit() - Long.BYTES];
            key.get(0, name);
            records.accept(new RawRecord(
                    key.getLong(name.length) >>> Byte.SIZE,
                    name,
                    type() == RawRecord.DELETION ? null : Arrays.copyOfRange(bytes, valueAt, in.position())));
        }
    }

    /** Reads its key and steps over its value. Returns where that begins, or -1 if the key is none of the store's. */
    private int readEntry() {
        int shared = RawRecord.varint(in);
        int own = RawRecord.length(in);
        int valueBytes = RawRecord.length(in);
        if (shared > key.limit() || own > LONGEST_KEY - shared || shared + own <= Long.BYTES) {
            return -1;
        }
        key.limit(shared + own).put(shared, bytes, in.position(), own);
        int valueAt = in.position() + own;
        if (key.get(0) < 'A' || key.get(0) > 'Z' || type() > RawRecord.PUT || valueBytes > bytes.length - valueAt) {
            return -1;
        }
        in.position(valueAt + valueBytes);
        return valueAt;
    }

    private int type() {
        return Byte.toUnsignedInt(key.get(key.limit() - Long.BYTES));
    }
}
