package dev.waybill.cli;

import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The settings that the launcher needs before MicroProfile Config exists, read in its order: a system property, then
 * the environment.
 *
 * @param storeUrl empty for the file store in the data folder
 * @param users empty for none
 */
record Settings(int port, Path data, String storeUrl, String users) {
    private static final int LAST_PORT = 65_535;

    /** Payara puts the path into URLs without escaping it, and H2 ends a path at a semicolon. */
    private static final Pattern MISREAD_IN_A_PATH = Pattern.compile("[;#%?!\\[\\]{}<>|^`\"\\p{Cc}]");

    static Settings read(Properties properties, Map<String, String> environment) throws StartFailure {
        Sources sources = new Sources(properties, environment);
        return new Settings(
                port(sources.get("waybill.port").orElse("8080")),
                folder(sources.get("waybill.data").orElse("data")),
                sources.get("waybill.url").orElse(""),
                sources.get("waybill.users").orElse(""));
    }

    private static int port(String text) throws StartFailure {
        int port = text.matches("[0-9]{1,5}") ? Integer.parseInt(text) : 0;
        if (port < 1 || port > LAST_PORT) {
            throw new StartFailure("WAYBILL_PORT must be a number from 1 to 65535, not '" + text + "'.");
        }
        return port;
    }

    private static Path folder(String text) throws StartFailure {
        // A shell leaves a quoted ~ alone, and so do files of settings.
        String expanded = text.startsWith("~/") ? System.getProperty("user.home") + text.substring(1) : text;
        Path folder = Path.of(expanded).toAbsolutePath().normalize();
        Matcher misread = MISREAD_IN_A_PATH.matcher(folder.toString());
        if (misread.find()) {
            throw new StartFailure(
                    "The server cannot use the data folder %s, because its path contains '%s'. Set WAYBILL_DATA to another folder."
                            .formatted(folder, misread.group()));
        }
        return folder;
    }

    private record Sources(Properties properties, Map<String, String> environment) {
        Optional<String> get(String name) {
            String variable = name.replace('.', '_');
            return Stream.of(
                            properties.getProperty(name, ""),
                            environment.getOrDefault(name, ""),
                            environment.getOrDefault(variable, ""),
                            environment.getOrDefault(variable.toUpperCase(Locale.ROOT), ""))
                    .map(String::strip)
                    .filter(value -> !value.isEmpty())
                    .findFirst();
        }
    }
}
