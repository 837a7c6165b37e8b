package dev.waybill.store.file;

import java.io.IOException;
import java.io.RandomAccessFile;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Path;

/**
 * Keeps a Linux library's static variables to itself.
 *
 * <p>GCC marks some of them "unique", and glibc then gives every library in the process the first one of that name,
 * whatever class loader asked for it. An application's RocksDB would run on the store's cache helpers and method ids,
 * and the process would abort. Weak symbols, which GCC emits with {@code -fno-gnu-unique}, are not shared.
 */
final class UniqueSymbols {
    private static final int ELF_MAGIC = 0x7f454c46;
    private static final int SHT_DYNSYM = 11;
    private static final int STB_WEAK = 2;
    private static final int STB_GNU_UNIQUE = 10;

    private UniqueSymbols() {}

    /** Makes them weak in the file, and returns how many there were. A library that is not ELF has none. */
    static int weaken(Path library) throws IOException {
        try (var file = new RandomAccessFile(library.toFile(), "rw")) {
            ByteBuffer header = read(file, 0, 64, ByteOrder.BIG_ENDIAN);
            if (header.getInt(0) != ELF_MAGIC) {
                return 0;
            }
            boolean wide = header.get(4) == 2;
            ByteOrder order = header.get(5) == 1 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN;
            int sections = word(header.order(order), wide, 0x28, 0x20);
            int sectionSize = header.getShort(wide ? 0x3a : 0x2e);
            int weakened = 0;
            for (int i = 0; i < header.getShort(wide ? 0x3c : 0x30); i++) {
                ByteBuffer section = read(file, sections + i * sectionSize, sectionSize, order);
                if (section.getInt(4) == SHT_DYNSYM) {
                    int start = word(section, wide, 0x18, 0x10);
                    byte[] symbols = read(file, start, word(section, wide, 0x20, 0x14), order)
                            .array();
                    weakened += weaken(symbols, wide);
                    file.seek(start);
                    file.write(symbols);
                }
            }
            return weakened;
        }
    }

    private static int weaken(byte[] symbols, boolean wide) {
        int weakened = 0;
        for (int info = wide ? 4 : 12; info < symbols.length; info += wide ? 24 : 16) {
            if ((symbols[info] & 0xf0) == STB_GNU_UNIQUE << 4) {
                symbols[info] = (byte) (STB_WEAK << 4 | (symbols[info] & 0x0f));
                weakened++;
            }
        }
        return weakened;
    }

    private static ByteBuffer read(RandomAccessFile file, int offset, int size, ByteOrder order) throws IOException {
        byte[] bytes = new byte[size];
        file.seek(offset);
        file.readFully(bytes);
        return ByteBuffer.wrap(bytes).order(order);
    }

    private static int word(ByteBuffer elf, boolean wide, int offsetIn64Bits, int offsetIn32Bits) {
        return wide ? Math.toIntExact(elf.getLong(offsetIn64Bits)) : elf.getInt(offsetIn32Bits);
    }
}
