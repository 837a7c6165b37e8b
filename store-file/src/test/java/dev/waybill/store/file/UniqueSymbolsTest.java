package dev.waybill.store.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.rocksdb.RocksDB;

class UniqueSymbolsTest {
    /** The counts are those of {@code readelf -W --dyn-syms FILE | grep -c UNIQUE}. */
    @ParameterizedTest
    @CsvSource({"linux64.so, 283", "linux32.so, 284", "linux-s390x.so, 284", "osx-arm64.jnilib, 0", "win64.dll, 0"})
    void oneByteChangesForEachUniqueSymbol(String platform, int unique, @TempDir Path folder) throws IOException {
        byte[] original;
        try (InputStream in = RocksDB.class.getResourceAsStream("/librocksdbjni-" + platform)) {
            original = in.readAllBytes();
        }
        Path file = Files.write(folder.resolve("library"), original);

        assertThat(UniqueSymbols.weaken(file)).isEqualTo(unique);

        byte[] library = Files.readAllBytes(file);
        assertThat(IntStream.range(0, library.length).filter(i -> library[i] != original[i]))
                .hasSize(unique);
        assertThat(UniqueSymbols.weaken(file)).isZero();
    }
}
