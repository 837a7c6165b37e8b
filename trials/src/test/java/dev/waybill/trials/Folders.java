package dev.waybill.trials;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.security.Sha256;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

public final class Folders {
    private Folders() {}

    public static List<Path> filesIn(Path folder) {
        return tree(folder).stream().filter(Files::isRegularFile).toList();
    }

    public static Path copy(Path folder, Path copy) throws IOException {
        for (Path entry : tree(folder)) {
            Files.copy(entry, copy.resolve(folder.relativize(entry)), StandardCopyOption.COPY_ATTRIBUTES);
        }
        return copy;
    }

    public static void delete(Path folder) {
        tree(folder).stream()
                .sorted(Comparator.reverseOrder())
                .forEach(entry -> assertThat(entry.toFile().delete()).isTrue());
    }

    /** Each file's hash, by its name within the folder. Locks leave empty files. */
    public static Map<Path, String> contentsOf(Path folder) throws IOException {
        Map<Path, String> contents = new TreeMap<>();
        for (Path file : filesIn(folder)) {
            if (!file.toString().endsWith(".lock")) {
                contents.put(folder.relativize(file), Sha256.hex(Files.readAllBytes(file)));
            }
        }
        return contents;
    }

    private static List<Path> tree(Path folder) {
        try (Stream<Path> entries = Files.walk(folder)) {
            return entries.sorted().toList();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
