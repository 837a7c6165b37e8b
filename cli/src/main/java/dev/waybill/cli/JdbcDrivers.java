package dev.waybill.cli;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The jars that {@code WAYBILL_JDBC_DRIVERS} names. */
final class JdbcDrivers {
    private JdbcDrivers() {}

    /** Reads a list of jars and of folders of jars, which may also be written as a class path. */
    static List<Path> find(String list) throws StartFailure {
        List<Path> jars = new ArrayList<>();
        for (String item : SettingSources.items(list.replace(File.pathSeparatorChar, ','))) {
            Path path = SettingSources.path(item.replaceFirst("\\*(\\.jar)?$", ""));
            List<Path> found = jarsAt(path);
            if (found.isEmpty()) {
                throw new StartFailure("WAYBILL_JDBC_DRIVERS names " + path + ", but there is no jar there.");
            }
            jars.addAll(found);
        }
        return List.copyOf(jars);
    }

    private static List<Path> jarsAt(Path path) throws StartFailure {
        try (Stream<Path> files = Files.isDirectory(path) ? Files.list(path) : Stream.of(path)) {
            return files.filter(file -> file.toString().toLowerCase(Locale.ROOT).endsWith(".jar"))
                    .filter(Files::isRegularFile)
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw new StartFailure("WAYBILL_JDBC_DRIVERS names " + path + ", which cannot be read: " + e, e);
        }
    }
}
