package dev.waybill.jms.webhook;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.trigger.Webhook;
import dev.waybill.security.Names;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * The webhooks that this process's environment and system properties list. MicroProfile Config is not asked, since it may
 * read an application's files.
 */
public final class Webhooks implements AutoCloseable {
    private static final String PREFIX = "waybill-webhook-";
    private static final Pattern SETTING =
            Pattern.compile(PREFIX + "([a-z0-9][a-z0-9-]*)-(url|allow|timeout|(?:secret|token)(?:-file)?)");

    private final Client client = new Client();
    private final List<Webhook> all;

    /** A property overrules a variable. */
    Webhooks(Map<String, String> environment, Properties properties) {
        Map<String, Map<String, String>> byName = new HashMap<>();
        environment.forEach((key, value) -> note(byName, key, value));
        properties.stringPropertyNames().forEach(key -> note(byName, key, properties.getProperty(key, "")));
        all = byName.entrySet().stream()
                .map(entry -> {
                    var settings = new WebhookSettings(entry.getKey(), entry.getValue());
                    return new Webhook(entry.getKey(), settings.allowed, new Poster(settings, client));
                })
                .toList();
    }

    /** Starts no thread. A wrong setting is {@code INVALID_SETTING}. */
    public static Webhooks ofProcess() {
        return new Webhooks(System.getenv(), System.getProperties());
    }

    public List<Webhook> all() {
        return all;
    }

    /** Ends the HTTP client's threads. */
    @Override
    public void close() {
        client.close();
    }

    private static void note(Map<String, Map<String, String>> byName, String key, String value) {
        String folded = Webhook.fold(key);
        if (!folded.startsWith(PREFIX) || value.isBlank()) {
            return;
        }
        Matcher setting = SETTING.matcher(folded);
        if (!setting.matches()) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING,
                    Names.quote(key) + " is no setting. After WAYBILL_WEBHOOK_NAME_ comes URL, ALLOW, TIMEOUT, SECRET,"
                            + " SECRET_FILE, TOKEN or TOKEN_FILE");
        }
        byName.computeIfAbsent(setting.group(1), name -> new HashMap<>()).put(setting.group(2), value.strip());
    }
}
