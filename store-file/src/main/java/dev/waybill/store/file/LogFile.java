package dev.waybill.store.file;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.Arrays;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Reads what is whole in one of RocksDB's logs, and goes on after damage, where RocksDB would stop. */
final class LogFile {
    private static final int BLOCK_BYTES = 32 << 10;
    private static final int HEADER_BYTES = 7;

    // A recycled log's types are these plus four, and its headers end with the log's number.
    private static final int WHOLE = 1;
    private static final int FIRST = 2;
    private static final int LAST = 4;
    private static final int RECYCLED = 4;
    private static final int RECYCLED_PREDECESSOR = 131;

    private final int number;
    private final Consumer<RawRecord> records;
    private @Nullable ByteArrayOutputStream write;
    private boolean skipped;
    private boolean damaged;

    LogFile(int number, Consumer<RawRecord> records) {
        this.number = number;
        this.records = records;
    }

    /** Returns false if a whole record follows a bad one. A bad end alone is what any crash may leave. */
    boolean read(InputStream in) throws IOException {
        for (byte[] block = in.readNBytes(BLOCK_BYTES); block.length > 0; block = in.readNBytes(BLOCK_BYTES)) {
            readBlock(block);
        }
        return !damaged;
    }

    /** It never searches for a header, since a message's body could pass for one. */
    private void readBlock(byte[] block) {
        ByteBuffer bytes = ByteBuffer.wrap(block).order(ByteOrder.LITTLE_ENDIAN);
        for (int at = 0, end; at + HEADER_BYTES + Integer.BYTES <= block.length; at = end) {
            int type = Byte.toUnsignedInt(block[at + HEADER_BYTES - 1]);
            boolean recycled = type == RECYCLED_PREDECESSOR || (type > RECYCLED && type <= RECYCLED + LAST);
            int start = at + HEADER_BYTES + (recycled ? Integer.BYTES : 0);
            end = start + Short.toUnsignedInt(bytes.getShort(at + Integer.BYTES));
            int checked = at + HEADER_BYTES - 1;
            if (end <= block.length
                    && bytes.getInt(at) == RawRecord.checksum(block, checked, end - checked)
                    && (!recycled || bytes.getInt(at + HEADER_BYTES) == number)) {
                damaged |= skipped;
                take(recycled ? type - RECYCLED : type, Arrays.copyOfRange(block, start, end));
            } else {
                skipped = true;
                write = null;
            }
        }
    }

    private void take(int type, byte[] piece) {
        if (type == WHOLE || type == FIRST) {
            write = new ByteArrayOutputStream();
        }
        if (write != null && type <= LAST) {
            write.writeBytes(piece);
            if (type == WHOLE || type == LAST) {
                readWrite(ByteBuffer.wrap(write.toByteArray()).order(ByteOrder.LITTLE_ENDIAN));
                write = null;
            }
        }
    }

    private void readWrite(ByteBuffer in) {
        try {
            long sequence = in.getLong();
            for (int left = in.getInt(); left > 0; left--) {
                int type = in.get();
                records.accept(new RawRecord(sequence++, bytes(in), type == RawRecord.PUT ? bytes(in) : null));
            }
        } catch (BufferUnderflowException e) {
            damaged = true;
        }
    }

    private static byte[] bytes(ByteBuffer in) {
        byte[] bytes = new byte[RawRecord.length(in)];
        in.get(bytes);
        return bytes;
    }
}
