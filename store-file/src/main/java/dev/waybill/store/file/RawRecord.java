package dev.waybill.store.file;

import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.util.zip.CRC32C;
import org.jspecify.annotations.Nullable;

/**
 * A change as RocksDB's files have it.
 *
 * @param sequence of two changes to a key, the higher is the later
 * @param value null for a deletion
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
record RawRecord(long sequence, byte[] key, byte @Nullable [] value) {
    static final int DELETION = 0;
    static final int PUT = 1;

    /** RocksDB's form of CRC-32C. */
    static int checksum(byte[] bytes, int from, int length) {
        var crc = new CRC32C();
        crc.update(bytes, from, length);
        return checksum(crc);
    }

    static int checksum(CRC32C crc) {
        return Integer.rotateRight((int) crc.getValue(), 15) + 0xa282ead8;
    }

    /** Throws {@link BufferUnderflowException} unless so many bytes follow. */
    static int length(ByteBuffer in) {
        int length = varint(in);
        if (length > in.remaining()) {
            throw new BufferUnderflowException();
        }
        return length;
    }

    static int varint(ByteBuffer in) {
        int value = 0;
        for (int shift = 0; shift < Integer.SIZE; shift += 7) {
            byte next = in.get();
            value |= (next & 0x7F) << shift;
            if (next >= 0 && value >= 0) {
                return value;
            }
        }
        throw new BufferUnderflowException();
    }
}
