package dev.waybill.cli;

import java.io.IOException;
import java.lang.instrument.Instrumentation;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Objects;
import java.util.jar.JarFile;
import org.jspecify.annotations.Nullable;

/** Adds to this JVM's class path once the command is known: Payara Micro for {@code serve}, and the engine for the others. */
public final class ClassPath {
    private static @Nullable Instrumentation launcher;

    private ClassPath() {}

    /** Called by {@code java -jar}, for the manifest's {@code Launcher-Agent-Class}. */
    public static void agentmain(@Nullable String arguments, Instrumentation instrumentation) {
        launcher = instrumentation;
    }

    static void append(JarFile jar) {
        Objects.requireNonNull(launcher, "Start this with bin/waybill").appendToSystemClassLoaderSearch(jar);
    }

    static void appendJarsIn(List<Path> folders) throws IOException {
        for (Path folder : folders) {
            try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, "*.jar")) {
                for (Path file : files) {
                    try (JarFile jar = new JarFile(file.toFile())) {
                        append(jar);
                    }
                }
            }
        }
    }
}
