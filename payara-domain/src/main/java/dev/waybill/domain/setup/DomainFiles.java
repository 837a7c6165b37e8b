package dev.waybill.domain.setup;

import static java.nio.file.StandardCopyOption.REPLACE_EXISTING;

import dev.waybill.domain.Layout;
import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import java.util.zip.ZipEntry;
import java.util.zip.ZipFile;

/** The files that the set-up copies from the distribution into a domain. */
final class DomainFiles {
    private final Layout layout;
    private final Path server;
    private final Path rar;
    private final Path contents;

    DomainFiles(Layout layout, Path distribution) {
        this.layout = layout;
        this.server = distribution.resolve("server");
        this.rar = distribution.resolve("deploy/waybill.rar");
        this.contents = layout.adapter().resolveSibling("contents");
    }

    /** What {@link #install} would do, in words. */
    List<String> changes() throws IOException {
        List<String> changes = new ArrayList<>();
        for (Path jar : layout.jars()) {
            if (!has(jar)) {
                changes.add("Copy " + source(jar) + " to " + layout.folder());
            }
        }
        if (!hasAdapter()) {
            changes.add("Unpack " + rar + " into " + layout.adapter());
        }
        return changes;
    }

    void install(Optional<Path> data) throws IOException {
        // The server's umask may let anyone read what it writes there.
        if (data.isPresent() && !Files.exists(data.get())) {
            Files.setPosixFilePermissions(
                    Files.createDirectories(data.get()), PosixFilePermissions.fromString("rwx------"));
        }
        Files.createDirectories(layout.folder());
        for (Path jar : layout.jars()) {
            Files.copy(source(jar), jar, REPLACE_EXISTING);
        }
        if (!hasAdapter()) {
            delete(contents);
            delete(layout.adapter());
            unpack();
            // Last, so that an interrupted set-up is repeated.
            Files.write(contents, listing());
        }
    }

    /** Removes only what is the set-up's own: a data folder may be in the same place. */
    void remove() throws IOException {
        for (Path jar : layout.jars()) {
            delete(jar);
        }
        for (Path own : List.of(layout.started(), contents, layout.adapter())) {
            delete(own);
        }
        for (Path folder : List.of(layout.folder().resolve("adapter"), layout.folder())) {
            if (!Files.isDirectory(folder)) {
                continue;
            }
            try (Stream<Path> rest = Files.list(folder)) {
                if (rest.findAny().isEmpty()) {
                    Files.delete(folder);
                }
            }
        }
    }

    private Path source(Path jar) {
        return server.resolve(jar.getFileName());
    }

    private boolean has(Path jar) throws IOException {
        return Files.exists(jar) && Files.mismatch(source(jar), jar) == -1;
    }

    private boolean hasAdapter() throws IOException {
        return Files.exists(layout.adapter())
                && Files.exists(contents)
                && Files.readAllLines(contents).equals(listing());
    }

    private List<String> listing() throws IOException {
        try (var zip = new ZipFile(rar.toFile())) {
            return zip.stream()
                    .map(entry -> entry.getCrc() + " " + entry.getName())
                    .toList();
        }
    }

    private void unpack() throws IOException {
        try (var zip = new ZipFile(rar.toFile())) {
            for (ZipEntry entry :
                    zip.stream().filter(entry -> !entry.isDirectory()).toList()) {
                Path target = layout.adapter().resolve(entry.getName());
                Files.createDirectories(target.getParent());
                try (InputStream in = zip.getInputStream(entry)) {
                    Files.copy(in, target);
                }
            }
        }
    }

    private static void delete(Path tree) throws IOException {
        if (Files.exists(tree)) {
            try (Stream<Path> paths = Files.walk(tree)) {
                for (Path path : paths.sorted(Comparator.reverseOrder()).toList()) {
                    Files.delete(path);
                }
            }
        }
    }
}
