package dev.waybill.door.gateway;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.door.DoorSettings;
import dev.waybill.security.Names;
import dev.waybill.security.Principal;
import dev.waybill.settings.SecretSettings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One gateway, which is named after its file.
 *
 * @param factory a class, or a name in JNDI if there are settings for that
 * @param xa null to use XA if the factory has it
 * @param deadLetterQueue the provider's
 */
record GatewaySettings(
        String name,
        List<Path> jars,
        String factory,
        Map<String, String> factoryProperties,
        Map<String, String> jndi,
        @Nullable String user,
        @Nullable String password,
        List<Route> routes,
        @Nullable Boolean xa,
        String deadLetterQueue,
        String duplicateKeyProperty) {
    static GatewaySettings read(Path path) {
        var file = new GatewayFile(path);
        DoorSettings settings = file.settings();
        settings.required("jars", "/opt/provider/lib");
        var read = new GatewaySettings(
                Names.checked("gateway", String.valueOf(path.getFileName()).replaceFirst("\\.[^.]*$", "")),
                settings.list("jars").stream()
                        .flatMap(jar -> jarsAt(file.resolve(jar), settings).stream())
                        .toList(),
                settings.required("factory", "the class of the provider's connection factory"),
                file.startingWith("factory."),
                file.startingWith("jndi."),
                settings.text("user").orElse(null),
                password(file, settings),
                Stream.of(true, false)
                        .flatMap(out -> routes(settings, out).stream())
                        .toList(),
                settings.flag("xa").orElse(null),
                settings.text("deadLetterQueue").orElse("DLQ"),
                settings.text("duplicateKeyProperty").orElse("WaybillDuplicateKey"));
        if (read.routes.isEmpty()) {
            throw settings.invalid("in or out", "is missing. Give a route such as: out = orders -> ORDERS");
        }
        for (Route route : read.routes) {
            if (!route.outbound() && route.remote().equals(read.deadLetterQueue)) {
                throw settings.invalid(
                        "in", "reads the provider's deadLetterQueue, to which it would give messages back for ever");
            }
            if (read.routes.contains(new Route(!route.outbound(), route.local(), route.remote()))) {
                throw settings.invalid("in", "takes back what out sends, so messages would go round for ever");
            }
        }
        return read;
    }

    Principal principal() {
        return Principal.application("gateway-" + name);
    }

    /** A provider's error may quote what it was given. */
    String withoutSecrets(String text) {
        String shown = text;
        for (Map<String, String> values :
                List.of(factoryProperties, jndi, Map.of("password", requireNonNullElse(password, "")))) {
            for (Map.Entry<String, String> value : values.entrySet()) {
                if (value.getKey().matches("(?i).*(password|credentials).*")
                        && !value.getValue().isEmpty()) {
                    shown = shown.replace(value.getValue(), "***");
                }
            }
        }
        return shown.replaceAll("(?i)(password=)[^&;,\\s]+", "$1***");
    }

    /** Leaves out the password. */
    @Override
    public String toString() {
        return name;
    }

    private static @Nullable String password(GatewayFile file, DoorSettings settings) {
        return SecretSettings.read(
                        key -> settings.text(key)
                                .map(text -> key.endsWith(".file")
                                        ? file.resolve(text).toString()
                                        : text),
                        "password")
                .orElse(null);
    }

    private static List<Route> routes(DoorSettings settings, boolean outbound) {
        String key = outbound ? "out" : "in";
        List<Route> routes = settings.parsed(
                        key,
                        all -> settings.list(key).stream()
                                .map(text -> Route.parse(outbound, text))
                                .toList())
                .orElse(List.of());
        if (routes.stream().map(Route::source).distinct().count() < routes.size()) {
            throw settings.invalid(key, "has two routes from one queue, which would each get some of its messages");
        }
        return routes;
    }

    private static List<Path> jarsAt(Path given, DoorSettings settings) {
        Path path = String.valueOf(given.getFileName()).matches("\\*(\\.jar)?") ? given.resolveSibling(".") : given;
        if (Files.isRegularFile(path)) {
            return List.of(path);
        }
        try (Stream<Path> files = Files.list(path)) {
            return files.filter(one -> one.toString().toLowerCase(Locale.ROOT).endsWith(".jar"))
                    .sorted()
                    .toList();
        } catch (IOException e) {
            throw settings.invalid("jars", "names " + given + ", which is no jar and no folder that can be read");
        }
    }
}
