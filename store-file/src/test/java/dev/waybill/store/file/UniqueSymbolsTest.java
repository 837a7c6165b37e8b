package dev.waybill.store.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.util.stream.IntStream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rocksdb.RocksDB;

class UniqueSymbolsTest {
    /** The counts are those of {@code readelf -W --dyn-syms FILE | grep -c UNIQUE}. */
    @ParameterizedTest
    @CsvSource({"linux64.so, 283", "linux32.so, 284", "linux-s390x.so, 284", "osx-arm64.jnilib, 0", "win64.dll, 0"})
    void oneByteChangesForEachUniqueSymbol(String platform, int unique) throws IOException {
        byte[] original;
        try (InputStream in = RocksDB.class.getResourceAsStream("/librocksdbjni-" + platform)) {
            original = in.readAllBytes();
        }
        byte[] library = original.clone();

        assertThat(UniqueSymbols.weaken(library)).isEqualTo(unique);

        assertThat(IntStream.range(0, library.length).filter(i -> library[i] != original[i]))
                .hasSize(unique);
        assertThat(UniqueSymbols.weaken(library)).isZero();
    }
}
