package dev.waybill.store.file;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;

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

    /** Makes them weak, in place, and returns how many there were. A library that is not ELF has none. */
    static int weaken(byte[] library) {
        ByteBuffer elf = ByteBuffer.wrap(library);
        if (elf.getInt(0) != ELF_MAGIC) {
            return 0;
        }
        boolean wide = library[4] == 2;
        elf.order(library[5] == 1 ? ByteOrder.LITTLE_ENDIAN : ByteOrder.BIG_ENDIAN);
        int sections = word(elf, wide, 0x28, 0x20);
        int sectionSize = elf.getShort(wide ? 0x3a : 0x2e);
        int sectionCount = elf.getShort(wide ? 0x3c : 0x30);
        int weakened = 0;
        for (int i = 0; i < sectionCount; i++) {
            int header = sections + i * sectionSize;
            if (elf.getInt(header + 4) != SHT_DYNSYM) {
                continue;
            }
            int start = word(elf, wide, header + 0x18, header + 0x10);
            int end = start + word(elf, wide, header + 0x20, header + 0x14);
            for (int symbol = start; symbol < end; symbol += wide ? 24 : 16) {
                int info = symbol + (wide ? 4 : 12);
                if ((library[info] & 0xf0) == STB_GNU_UNIQUE << 4) {
                    library[info] = (byte) (STB_WEAK << 4 | (library[info] & 0x0f));
                    weakened++;
                }
            }
        }
        return weakened;
    }

    private static int word(ByteBuffer elf, boolean wide, int offsetIn64Bits, int offsetIn32Bits) {
        return wide ? Math.toIntExact(elf.getLong(offsetIn64Bits)) : elf.getInt(offsetIn32Bits);
    }
}
