package dev.waybill.engine.store;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.settings.SecretSettings;
import java.net.URLEncoder;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Pattern;

/** A store's URL and its password. No message here repeats either. */
public final class StoreUrls {
    private static final Pattern PASSWORD = Pattern.compile("(?i)[?&]\\s*password\\s*=|//[^/?@]*:[^/?@]*@");

    private StoreUrls() {}

    /** Adds the password from {@code WAYBILL_STORE_PASSWORD} or its file, if there is one and the store is a database. */
    public static String withPassword(String url, Function<String, Optional<String>> settings) {
        if (!url.strip().matches("(?s)\\w+:(?!(?i:file):)\\w+://.*")) {
            return url;
        }
        if (PASSWORD.matcher(System.getProperty("waybill.url", "")).find()
                || System.getProperty("waybill.store.password") != null) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING,
                    "Other users can read a password in a system property. Put the store's in a file, and name that in WAYBILL_STORE_PASSWORD_FILE");
        }
        Optional<String> password = SecretSettings.read(settings, "waybill.store.password");
        if (password.isPresent() && PASSWORD.matcher(url).find()) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING,
                    "The store's URL has a password, and WAYBILL_STORE_PASSWORD or its file gives another. Keep one");
        }
        return password.map(secret ->
                        url.strip() + (url.contains("?") ? "&" : "?") + "password=" + URLEncoder.encode(secret, UTF_8))
                .orElse(url);
    }
}
