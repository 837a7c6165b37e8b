package dev.waybill.cli;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Path;
import java.util.Properties;
import java.util.jar.JarFile;
import java.util.zip.ZipEntry;

/** Puts the chosen Payara Micro on the class path, where it expects to be. A manifest could name only one. */
final class MicroJar {
    private static final String VERSION_FILE = "MICRO-INF/domain/branding/glassfish-version.properties";

    /** The newest Java for Micro 6, and the oldest for Micro 7. */
    private static final int JAVA_FOR_BOTH = 21;

    private MicroJar() {}

    static void load(Path file) throws StartFailure {
        try (JarFile jar = new JarFile(file.toFile())) {
            requireFit(file, majorVersion(jar), Runtime.version().feature());
            ClassPath.append(jar);
        } catch (IOException e) {
            throw new StartFailure(
                    "Cannot read %s: %s. Set WAYBILL_PAYARA_MICRO to a Payara Micro jar.".formatted(file, e), e);
        }
    }

    static void requireFit(Path file, String micro, int java) throws StartFailure {
        String jdk = System.getProperty("java.home");
        if (!micro.equals("6") && !micro.equals("7")) {
            throw new StartFailure(file + " is not Payara Micro 6 or 7. Set WAYBILL_PAYARA_MICRO to one that is.");
        }
        if (micro.equals("6") && java > JAVA_FOR_BOTH) {
            throw new StartFailure(
                    ("Payara Micro 6 runs on Java 17 to 21, but %s is Java %d. Set JAVA_HOME to a JDK 17,"
                                    + " or WAYBILL_PAYARA_MICRO to the jar of Payara Micro 7.")
                            .formatted(jdk, java));
        }
        if (micro.equals("7") && java < JAVA_FOR_BOTH) {
            throw new StartFailure(
                    "Payara Micro 7 needs Java 21 or newer, but %s is Java %d. Set JAVA_HOME to such a JDK."
                            .formatted(jdk, java));
        }
    }

    private static String majorVersion(JarFile jar) throws IOException {
        Properties version = new Properties();
        ZipEntry entry = jar.getEntry(VERSION_FILE);
        if (entry != null) {
            try (InputStream in = jar.getInputStream(entry)) {
                version.load(in);
            }
        }
        return version.getProperty("major_version", "").strip();
    }
}
