package dev.waybill.store.postgres;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.time.Duration;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.postgresql.Driver;
import org.postgresql.PGProperty;
import org.postgresql.ds.PGSimpleDataSource;

/** What a store's URL says. All but {@code waybill.lease} is the JDBC driver's. */
record Location(PGSimpleDataSource source, Duration lease) {
    private static final String LEASE = "waybill.lease";
    private static final Pattern LOOPBACK = Pattern.compile("(?i)|localhost|127(\\.\\d+){3}|\\[::1]");
    private static final Pattern FORM = Pattern.compile("//[^/?@&=]*/[^/?&=;]*(\\?(?:[^%]|%\\p{XDigit}{2})*+)?");

    static Location parse(String location) {
        // The driver logs a URL that it cannot read, and repeats its host and database in errors.
        String url = "jdbc:postgresql:" + location.replaceFirst("(?s)\\?.*", "");
        Properties given = FORM.matcher(location).matches() && Driver.parseURL(url, null) != null
                ? Driver.parseURL("jdbc:postgresql:" + location, null)
                : null;
        if (given == null) {
            // It may hold a password, so it is not repeated.
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING,
                    "The store's URL must have the form waybill:postgresql://HOST:PORT/DATABASE?user=NAME, with its values URL-encoded");
        }
        var source = new PGSimpleDataSource();
        source.setUrl("jdbc:postgresql:" + location);
        // With several hosts, that finds the one which a failover has promoted.
        Map.of(
                        PGProperty.TARGET_SERVER_TYPE, "primary",
                        PGProperty.HOST_RECHECK_SECONDS, "1",
                        PGProperty.CONNECT_TIMEOUT, "3",
                        PGProperty.SOCKET_TIMEOUT, "10",
                        PGProperty.TCP_KEEP_ALIVE, "true",
                        PGProperty.LOG_SERVER_ERROR_DETAIL, "false",
                        PGProperty.APPLICATION_NAME, "waybill")
                .forEach((property, value) ->
                        source.setProperty(property, given.getProperty(property.getName(), value)));
        // The driver would fall back to clear text.
        if (Stream.of("sslmode", "ssl", "socketFactory").noneMatch(given::containsKey)
                && !Stream.of(source.getServerNames()).allMatch(LOOPBACK.asMatchPredicate())) {
            source.setSslMode("require");
        }
        if (source.getSocketFactory() == null && PromptSockets.areInReachOf(Driver.class)) {
            source.setSocketFactory(PromptSockets.class.getName());
        }
        return new Location(source, lease(given.getProperty(LEASE)));
    }

    private static Duration lease(@Nullable String seconds) {
        if (seconds == null) {
            return Session.DEFAULT_LEASE;
        }
        if (!seconds.strip().matches("[1-9]\\d{0,3}")) {
            throw new WaybillException(ErrorCode.INVALID_SETTING, LEASE + " needs a number of seconds, from 1 to 9999");
        }
        return Duration.ofSeconds(Integer.parseInt(seconds.strip()));
    }
}
