package dev.waybill.door.amqp;

import dev.waybill.api.WaybillException;
import dev.waybill.engine.message.Limits;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.codec.EncodingCodes;

/**
 * Walks an encoded value before the library decodes it. The library recurses as deep as the value nests, makes room for
 * as many items as it claims to have, and does not hold a list or a map to its stated size.
 */
final class Outline {
    private static final int DEEPEST = 32;

    // The high half of a type's code says how the type is laid out. An odd one has sizes of four bytes, and not of one.
    private static final int EMPTY = 0x4;
    private static final int VARIABLE = 0xA;
    private static final int COMPOUND = 0xC;
    private static final int ARRAY = 0xE;

    private final ProtonBuffer in;
    private final String what;
    private final long mostBytes;
    private long weight;

    /** The limit is for all the values that it takes. */
    Outline(ProtonBuffer in, String what, long mostBytes) {
        this.in = in;
        this.what = what;
        this.mostBytes = mostBytes;
    }

    /** Takes the next value, and gives a buffer that holds nothing else. */
    ProtonBuffer take() {
        int start = in.getReadOffset();
        value(0);
        return in.copy(start, in.getReadOffset() - start, true);
    }

    /** The library decodes whatever stands as a descriptor, just to learn a value's type. */
    static void requirePlainDescriptor(ProtonBuffer in) {
        int at = in.getReadOffset();
        if (in.getByte(at) == EncodingCodes.DESCRIBED_TYPE_INDICATOR) {
            switch (in.getByte(at + 1)) {
                case EncodingCodes.ULONG0,
                        EncodingCodes.SMALLULONG,
                        EncodingCodes.ULONG,
                        EncodingCodes.SYM8,
                        EncodingCodes.SYM32 -> {}
                default -> throw malformed("a descriptor is neither a number nor a symbol");
            }
        }
    }

    private void value(int depth) {
        items(1, depth);
    }

    /** One type, and so many values of it. */
    private void items(long count, int depth) {
        if (depth > DEEPEST) {
            throw malformed("it nests deeper than " + DEEPEST);
        }
        requirePlainDescriptor(in);
        int code = (int) number(false);
        int layout = code >> 4;
        if (code == EncodingCodes.DESCRIBED_TYPE_INDICATOR) {
            value(depth + 1);
            items(count, depth + 1);
        } else if (layout < EMPTY) {
            throw malformed("a type is unknown");
        } else if (layout == EMPTY) {
            // An array of these takes no room here, and some for each in the heap.
            weigh(Math.max(0, count - 1));
        } else {
            for (long left = count; left > 0; left--) {
                content(layout, depth);
            }
        }
    }

    private void content(int layout, int depth) {
        boolean wide = layout % 2 == 1;
        if (layout < VARIABLE) {
            skip(1 << (layout - EMPTY - 1));
        } else if (layout < COMPOUND) {
            skip(number(wide));
        } else {
            long size = number(wide);
            long end = in.getReadOffset() + size;
            long count = number(wide);
            if (layout >= ARRAY) {
                items(count, depth + 1);
            } else {
                for (long left = count; left > 0; left--) {
                    value(depth + 1);
                }
            }
            if (in.getReadOffset() != end) {
                throw malformed("a list, a map or an array is not of its stated size");
            }
        }
    }

    private long number(boolean wide) {
        weigh(wide ? Integer.BYTES : 1);
        return wide ? Integer.toUnsignedLong(in.readInt()) : Byte.toUnsignedInt(in.readByte());
    }

    private void skip(long bytes) {
        weigh(bytes);
        in.advanceReadOffset((int) bytes);
    }

    private void weigh(long bytes) {
        weight += bytes;
        Limits.require(what, weight, mostBytes);
    }

    private static WaybillException malformed(String how) {
        return Values.invalid("The message is not well-formed AMQP: " + how);
    }
}
