package dev.waybill.domain.boot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipInputStream;

/** Finds an application that only injects or looks up a factory, which its descriptors do not show. */
final class MessagingCode {
    private static final List<String> SIGNS = List.of("jakarta/jms/", "dev/waybill/api/", "dev/waybill/reactive/");

    private MessagingCode() {}

    /** Whether any class in the unpacked application, or in a jar of it, names a type of JMS or of Waybill. */
    static boolean isIn(Path application) {
        try (Stream<Path> tree = Files.walk(application, FileVisitOption.FOLLOW_LINKS)) {
            for (Path file : tree.filter(Files::isRegularFile).toList()) {
                try (InputStream in = Files.newInputStream(file)) {
                    if (isIn(file.toString(), in)) {
                        return true;
                    }
                }
            }
            return false;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static boolean isIn(String name, InputStream in) throws IOException {
        if (name.endsWith(".class")) {
            return SIGNS.stream().anyMatch(new String(in.readAllBytes(), ISO_8859_1)::contains);
        }
        if (name.endsWith(".jar") || name.endsWith(".war")) {
            var archive = new ZipInputStream(in);
            for (ZipEntry entry; (entry = archive.getNextEntry()) != null; ) {
                if (isIn(entry.getName(), archive)) {
                    return true;
                }
            }
        }
        return false;
    }
}
