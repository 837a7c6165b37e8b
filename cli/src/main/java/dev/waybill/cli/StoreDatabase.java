package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URL;
import java.net.URLDecoder;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The PostgreSQL database that {@code WAYBILL_URL} names, as a home for the insurance application's tables too. */
final class StoreDatabase {
    private static final Pattern URL = Pattern.compile("(?is)waybill:postgresql:\\s*([^?]*)\\??(.*)");
    private static final String PASSWORD = "password=";

    // As for the store, or the driver would fall back to clear text.
    private static final Pattern ON_LOOPBACK =
            Pattern.compile("(?i)//((localhost|127(\\.\\d+){3}|\\[::1])(:\\d+)?,?)*+(:\\d+)?/");
    private static final Pattern CHOOSES_TRANSPORT = Pattern.compile("(^|&)(sslmode|ssl|socketFactory)(=|&|$)");

    /** It follows a failover as the store does, and quotes no member's row in an error. The URL's own values come later, and win. */
    private static final String DEFAULTS =
            "targetServerType=primary&hostRecheckSeconds=1&tcpKeepAlive=true&logServerErrorDetail=false";

    /** Three nodes then stay within PostgreSQL's default of 100 connections. */
    private static final int POOL_SIZE = 16;

    private StoreDatabase() {}

    static boolean isNamedBy(String storeUrl) {
        return URL.matcher(storeUrl).matches();
    }

    /** Empty for a file store, or a JNDI name. The password leaves the URL, which a driver logs. */
    static Optional<DataSourceSettings> forInsurance(String storeUrl, SettingSources sources) throws StartFailure {
        Matcher url = URL.matcher(storeUrl);
        if (!url.matches() || !url.group(1).startsWith("//")) {
            return Optional.empty();
        }
        if (!url.group(1).matches("//[^/@&=]*/[^/&=;]*")) {
            throw new StartFailure("Write WAYBILL_URL as waybill:postgresql://HOST:PORT/DATABASE?user=NAME.");
        }
        Optional<String> password = sources.secret("waybill.store.password");
        StringJoiner options = new StringJoiner("&", "?", "").add(DEFAULTS);
        if (!ON_LOOPBACK.matcher(url.group(1)).lookingAt()
                && !CHOOSES_TRANSPORT.matcher(url.group(2)).find()) {
            options.add("sslmode=require");
        }
        for (String option : url.group(2).split("&", -1)) {
            if (option.regionMatches(true, 0, PASSWORD, 0, PASSWORD.length())) {
                password = Optional.of(decode(option.substring(PASSWORD.length())));
            } else if (!option.isEmpty()) {
                options.add(option);
            }
        }
        Map<String, String> properties = new LinkedHashMap<>();
        properties.put("URL", "jdbc:postgresql:" + url.group(1) + options);
        password.ifPresent(secret -> properties.put("PASSWORD", secret));
        return Optional.of(new DataSourceSettings(
                "INSURANCE",
                DataSourceSettings.POSTGRESQL,
                List.of(DataSources.INSURANCE_JNDI_NAME),
                POOL_SIZE,
                properties));
    }

    private static String decode(String password) throws StartFailure {
        try {
            return URLDecoder.decode(password, UTF_8);
        } catch (IllegalArgumentException e) {
            // Its message quotes a part of the password.
            throw new StartFailure(
                    "In the password in WAYBILL_URL, write % as %25. Or use WAYBILL_STORE_PASSWORD_FILE.");
        }
    }
}
