package dev.waybill.fuzz;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

/** A stream that goes on for ever after its start, and counts what is read of that. */
public final class Endless extends InputStream {
    private final InputStream start;
    private final byte filler;
    private long readPastStart;

    public Endless(byte[] start, char filler) {
        this.start = new ByteArrayInputStream(start);
        this.filler = (byte) filler;
    }

    public long readPastStart() {
        return readPastStart;
    }

    @Override
    public int read() throws IOException {
        byte[] one = new byte[1];
        read(one, 0, 1);
        return Byte.toUnsignedInt(one[0]);
    }

    @Override
    public int read(byte[] into, int offset, int length) throws IOException {
        if (start.available() > 0) {
            return start.read(into, offset, length);
        }
        Arrays.fill(into, offset, offset + length, filler);
        readPastStart += length;
        return length;
    }
}
