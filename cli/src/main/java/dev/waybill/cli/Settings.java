package dev.waybill.cli;

import java.nio.file.Path;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The settings that the launcher needs before MicroProfile Config exists.
 *
 * @param address where other nodes can call it, or empty
 * @param storeUrl empty for the file store in the data folder
 * @param users empty for none
 * @param storeDatabase empty unless the store is on PostgreSQL
 * @param payaraMicro empty for the distribution's
 */
record Settings(
        Listener listener,
        String node,
        String address,
        Path data,
        String storeUrl,
        String users,
        Optional<Path> payaraMicro,
        List<Path> drivers,
        List<DataSourceSettings> dataSources,
        Optional<DataSourceSettings> storeDatabase,
        JmsNames jmsNames) {
    private static final int LAST_PORT = 65_535;

    /** Payara puts the path into URLs without escaping it, and H2 ends a path at a semicolon. */
    private static final Pattern MISREAD_IN_A_PATH = Pattern.compile("[;#%?!\\[\\]{}<>|^`\"\\p{Cc}]");

    static Settings read(Properties properties, Map<String, String> environment) throws StartFailure {
        SettingSources sources = new SettingSources(properties, environment);
        Listener listener =
                Listener.read(sources, port(sources.get("waybill.port").orElse("8080")), Instant.now());
        return new Settings(
                listener,
                sources.get(NodeFile.NAME).orElse(NodeFile.A_SERVERS_NAME),
                sources.get(NodeFile.ADDRESS).orElseGet(listener::nodeAddress),
                folder(sources.get("waybill.data").orElse("data")),
                sources.get("waybill.url").orElse(""),
                sources.get("waybill.users").orElse(""),
                sources.get("waybill.payara.micro").map(SettingSources::path),
                JdbcDrivers.find(sources.get("waybill.jdbc.drivers").orElse("")),
                DataSourceSettings.read(sources),
                StoreDatabase.forInsurance(sources.get("waybill.url").orElse(""), sources),
                JmsNames.read(sources));
    }

    private static int port(String text) throws StartFailure {
        int port = text.matches("[0-9]{1,5}") ? Integer.parseInt(text) : 0;
        if (port < 1 || port > LAST_PORT) {
            throw new StartFailure("WAYBILL_PORT must be a number from 1 to 65535, not '" + text + "'.");
        }
        return port;
    }

    private static Path folder(String text) throws StartFailure {
        Path folder = SettingSources.path(text);
        Matcher misread = MISREAD_IN_A_PATH.matcher(folder.toString());
        if (misread.find()) {
            throw new StartFailure(
                    "The server cannot use the data folder %s, because its path contains '%s'. Set WAYBILL_DATA to another folder."
                            .formatted(folder, misread.group()));
        }
        return folder;
    }
}
