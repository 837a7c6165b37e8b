package dev.waybill.benchmarks;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.zip.ZipEntry;
import java.util.zip.ZipOutputStream;

/** A WAR, a RAR or a jar, made from what is on the class path. */
public final class Archive {
    private final Map<String, byte[]> entries = new LinkedHashMap<>();

    /** Adds the classes, and those nested in them, under a folder such as {@code WEB-INF/classes/}. */
    public Archive classes(String folder, Class<?>... classes) throws IOException {
        for (Class<?> outer : classes) {
            for (Class<?> member : outer.getNestMembers()) {
                String name = member.getName().replace('.', '/') + ".class";
                entries.put(folder + name, resource(name));
            }
        }
        return this;
    }

    /** Adds a resource of the class path, with the values in place of its format specifiers. */
    public Archive template(String name, String resource, Object... values) throws IOException {
        entries.put(
                name, new String(resource(resource), UTF_8).formatted(values).getBytes(UTF_8));
        return this;
    }

    public Archive file(Path file) throws IOException {
        entries.put(file.getFileName().toString(), Files.readAllBytes(file));
        return this;
    }

    public Path writeTo(Path file) throws IOException {
        try (var zip = new ZipOutputStream(Files.newOutputStream(file))) {
            for (var entry : entries.entrySet()) {
                zip.putNextEntry(new ZipEntry(entry.getKey()));
                zip.write(entry.getValue());
            }
        }
        return file;
    }

    private static byte[] resource(String name) throws IOException {
        try (InputStream in = Objects.requireNonNull(ClassLoader.getSystemResourceAsStream(name), name)) {
            return in.readAllBytes();
        }
    }
}
