package dev.waybill.insurance.service;

import dev.waybill.insurance.domain.Host;
import dev.waybill.insurance.hosts.Endpoint;
import jakarta.annotation.PostConstruct;
import jakarta.enterprise.context.ApplicationScoped;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import org.eclipse.microprofile.config.Config;
import org.eclipse.microprofile.config.ConfigProvider;

/** The application's settings, read once from MicroProfile Config. A bad value fails the deployment. */
@ApplicationScoped
public class Settings {
    private final Map<Host, Endpoint> endpoints = new EnumMap<>(Host.class);
    private final String simulatorToken = UUID.randomUUID().toString();

    private boolean demo;
    private String dataFolder = "";
    private int hostTimeoutSeconds;
    private int attemptsPerOrder;
    private int claimSeconds;

    @PostConstruct
    void read() {
        Config config = ConfigProvider.getConfig();
        demo = flag(config, "waybill.demo");
        dataFolder = text(config, "waybill.data").orElse("data");
        hostTimeoutSeconds = positive(config, "insurance.host.timeout-seconds", 30);
        attemptsPerOrder = positive(config, "insurance.host.attempts", 6);
        claimSeconds = positive(config, "insurance.callback.claim-seconds", 600);
        for (Host host : Host.values()) {
            Optional<String> url = text(config, urlSetting(host));
            // The demo ignores the URLs, so that no made-up member reaches a real host.
            if (demo) {
                int port = positive(config, "waybill.port", 8080);
                URI simulator = URI.create("http://127.0.0.1:" + port + "/simulated-hosts/" + host.id());
                endpoints.put(host, new Endpoint(simulator, simulatorToken));
            } else if (url.isPresent()) {
                String token = text(config, "insurance." + host.id() + ".token").orElse("");
                endpoints.put(host, new Endpoint(httpUrl(urlSetting(host), url.get()), token));
            }
        }
    }

    public static String urlSetting(Host host) {
        return "insurance." + host.id() + ".url";
    }

    public boolean isDemo() {
        return demo;
    }

    public Path dataFolder() {
        return Path.of(dataFolder);
    }

    /** Empty if the host has not been configured. */
    public Optional<Endpoint> endpoint(Host host) {
        return Optional.ofNullable(endpoints.get(host));
    }

    /** What the simulators ask of a caller. It is new at each start and known to this process only. */
    public String simulatorToken() {
        return simulatorToken;
    }

    public Duration hostTimeout() {
        return Duration.ofSeconds(hostTimeoutSeconds);
    }

    public int attemptsPerOrder() {
        return attemptsPerOrder;
    }

    public Duration claimDuration() {
        return Duration.ofSeconds(claimSeconds);
    }

    private static Optional<String> text(Config config, String name) {
        return config.getOptionalValue(name, String.class).map(String::strip).filter(value -> !value.isEmpty());
    }

    private static boolean flag(Config config, String name) {
        return isOn(name, text(config, name).orElse("false"));
    }

    static boolean isOn(String name, String value) {
        return switch (value.toLowerCase(Locale.ROOT)) {
            case "true", "yes", "y", "on", "1" -> true;
            case "false", "no", "n", "off", "0" -> false;
            default -> throw new IllegalArgumentException(name + " must be true or false, not '" + value + "'");
        };
    }

    private static int positive(Config config, String name, int otherwise) {
        Optional<String> value = text(config, name);
        if (value.isPresent() && !value.get().matches("0*[1-9][0-9]{0,8}")) {
            throw new IllegalArgumentException(name + " must be a whole number above 0, not '" + value.get() + "'");
        }
        return value.map(Integer::parseInt).orElse(otherwise);
    }

    static URI httpUrl(String name, String value) {
        // The value is not quoted: a wrong one may hold a password.
        if (!value.matches("(?i)https?://[a-z0-9.:\\[\\]-]+(/[\\w./~%-]*)?")) {
            throw new IllegalArgumentException(
                    name + " must look like https://host:port/path, with no user name, query or fragment");
        }
        if (!value.matches("(?i)https:.*|http://(localhost|127(\\.\\d+){3}|\\[::1])([:/].*)?")) {
            throw new IllegalArgumentException(
                    name + " must begin with https://, since orders hold addresses. Only loopback may use http://");
        }
        return URI.create(value);
    }
}
