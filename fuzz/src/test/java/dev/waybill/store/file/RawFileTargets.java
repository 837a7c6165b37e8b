package dev.waybill.store.file;

import static java.nio.ByteOrder.LITTLE_ENDIAN;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.waybill.engine.codec.Encoder;
import dev.waybill.fuzz.Samples;
import dev.waybill.fuzz.Scratch;
import dev.waybill.fuzz.Stretch;
import dev.waybill.fuzz.Target;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import java.util.stream.Stream;
import java.util.zip.CRC32C;

/**
 * The files that the store reads without RocksDB. Where an input has {@link #SUM} in a checksum's place, the right checksum is put
 * there, so one input can have both good and damaged parts. These readers never throw: to refuse is to give nothing.
 */
public final class RawFileTargets {
    private static final String SUM_TEXT = "SUM!";
    private static final byte[] SUM = bytes(SUM_TEXT);
    private static final int LINE_BYTES = 38;
    private static final int LOG_NUMBER = 7;
    private static final int LOG_BLOCK_BYTES = 32 << 10;
    private static final int LOG_HEADER_BYTES = 7;
    private static final int FOOTER_BYTES = 53;
    private static final int SALT = 0x5a17;

    /** It keeps no record, as a salvage keeps none in memory. */
    private static final class Tally implements Consumer<RawRecord> {
        private long records;

        @Override
        public void accept(RawRecord record) {
            records++;
        }

        Long orNull() {
            return records == 0 ? null : records;
        }
    }

    private RawFileTargets() {}

    public static Target<?> deliveries() throws IOException {
        Path file = Scratch.folder().resolve(StoreFolder.DELIVERY_LOG);
        byte[] lines = write(
                file,
                List.of(
                        new DeliveryLog.Line(false, 1, 2, Samples.NOW, 2, 1),
                        new DeliveryLog.Line(true, 1, 3, Samples.NOW, 1, 0)));
        byte[] open = join(Arrays.copyOf(lines, LINE_BYTES - SUM.length), SUM);
        return Target.of(input -> {
                    List<DeliveryLog.Line> read = DeliveryLog.read(Files.write(file, summedLines(input)));
                    return read.isEmpty() ? null : read;
                })
                .writtenBy(read -> write(file, read))
                .seeds(lines, open, join(open, new byte[LINE_BYTES], open));
    }

    public static Target<?> log() {
        // A sequence and a count, then a put and a deletion.
        byte[] write = join(little(12).putLong(5).putInt(2).array(), bytes("\1\2Ak\5value\0\2Bk"));
        byte[] first = Arrays.copyOf(write, 10);
        byte[] middle = Arrays.copyOfRange(write, 10, 16);
        byte[] last = Arrays.copyOfRange(write, 16, write.length);
        return Target.of(input -> {
                    var tally = new Tally();
                    byte[] log = summedLog(Stretch.bytes(input, 4 * LOG_BLOCK_BYTES));
                    new LogFile(LOG_NUMBER, tally).read(new ByteArrayInputStream(log));
                    return tally.orNull();
                })
                .seeds(
                        join(piece(1, write), piece(2, first), piece(3, middle), piece(4, last)),
                        join(piece(131, first), piece(5, write), piece(6, first), piece(7, middle), piece(8, last)),
                        Stretch.repeating(piece(5, write), piece(5, write)));
    }

    public static Target<?> table() {
        byte[] put = join(
                bytes("\0\12\5Ak"), little(8).putLong(5 << 8 | RawRecord.PUT).array(), bytes("value"));
        byte[] deletion = join(bytes("\1\11\0l"), little(8).putLong(6 << 8).array());
        // One restart at the offset 0, their number, and no compression.
        byte[] block = join(put, deletion, little(9).putInt(0).putInt(1).array(), SUM);
        byte[] two = join(block, block);
        return Target.anyOf(
                Target.of(input -> goodBlocks(withFooter(summedTable(input))))
                        .seeds(two, join(put, SUM, block), Stretch.repeating(block, block))
                        .faults(Stretch.repeating(new byte[0], put)),
                Target.of(input -> goodBlocks(summedTable(input))).seeds(two),
                Target.of(input -> new TableFile(summedTable(input)).readSound(4, new Tally()) ? true : null)
                        .seeds(two));
    }

    private static byte[] write(Path file, List<DeliveryLog.Line> lines) throws IOException {
        try (var log = new DeliveryLog(file, lines.size())) {
            lines.forEach(log::add);
        }
        return Files.readAllBytes(file);
    }

    private static byte[] summedLines(byte[] input) {
        ByteBuffer lines = ByteBuffer.wrap(input.clone());
        for (int at = LINE_BYTES - SUM.length; at < input.length; at += LINE_BYTES) {
            if (isSum(input, at)) {
                var crc = new CRC32C();
                crc.update(input, at + SUM.length - LINE_BYTES, LINE_BYTES - SUM.length);
                lines.putInt(at, (int) crc.getValue());
            }
        }
        return lines.array();
    }

    private static byte[] piece(int type, byte[] content) {
        byte[] header = little(LOG_HEADER_BYTES)
                .put(SUM)
                .putShort((short) content.length)
                .put((byte) type)
                .array();
        return join(header, isRecycled(type) ? little(4).putInt(LOG_NUMBER).array() : new byte[0], content);
    }

    private static boolean isRecycled(int type) {
        return type == 131 || (type >= 5 && type <= 8);
    }

    /** Backwards, since one piece may lie inside another. */
    private static byte[] summedLog(byte[] input) {
        byte[] log = input.clone();
        ByteBuffer out = ByteBuffer.wrap(log).order(LITTLE_ENDIAN);
        for (int at = input.length - LOG_HEADER_BYTES; at >= 0; at--) {
            if (isSum(input, at)) {
                int typeAt = at + LOG_HEADER_BYTES - 1;
                int length = (isRecycled(Byte.toUnsignedInt(input[typeAt])) ? 5 : 1)
                        + Short.toUnsignedInt(out.getShort(at + SUM.length));
                if (typeAt + length <= input.length) {
                    out.putInt(at, RawRecord.checksum(log, typeAt, length));
                }
            }
        }
        return log;
    }

    private static Long goodBlocks(byte[] table) {
        var tally = new Tally();
        new TableFile(table).readGoodBlocks(tally);
        return tally.orNull();
    }

    /** Each checksum is of the bytes since the last. */
    private static byte[] summedTable(byte[] input) {
        byte[] table = Stretch.bytes(input, 1 << 20).clone();
        ByteBuffer out = ByteBuffer.wrap(table).order(LITTLE_ENDIAN);
        String text = new String(table, ISO_8859_1);
        for (int start = 0, at; (at = text.indexOf(SUM_TEXT, start)) >= 0; start = at + SUM.length) {
            out.putInt(at, RawRecord.checksum(table, start, at - start) + (SALT ^ start));
        }
        return table;
    }

    private static byte[] withFooter(byte[] blocks) {
        byte[] footer = new byte[FOOTER_BYTES];
        ByteBuffer out = ByteBuffer.wrap(footer).order(LITTLE_ENDIAN).putInt(9, SALT);
        out.putInt(5, RawRecord.checksum(footer, 0, FOOTER_BYTES) + (SALT ^ blocks.length));
        return join(blocks, footer);
    }

    private static boolean isSum(byte[] bytes, int at) {
        return at + SUM.length <= bytes.length && Arrays.equals(bytes, at, at + SUM.length, SUM, 0, SUM.length);
    }

    private static ByteBuffer little(int size) {
        return ByteBuffer.allocate(size).order(LITTLE_ENDIAN);
    }

    private static byte[] bytes(String text) {
        return text.getBytes(ISO_8859_1);
    }

    private static byte[] join(byte[]... parts) {
        return Stream.of(parts).reduce(new byte[0], Encoder::join);
    }
}
