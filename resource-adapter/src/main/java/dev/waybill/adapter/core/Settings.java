package dev.waybill.adapter.core;

import dev.waybill.security.Principal;
import dev.waybill.settings.SecretSettings;
import java.nio.file.Path;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;

/** The adapter's settings. A blank one counts as unset. */
final class Settings {
    private final Function<String, Optional<String>> source;

    Settings(Function<String, Optional<String>> source) {
        this.source = source;
    }

    Path dataFolder() {
        // WildFly's working directory is wherever it was started from.
        String folder = text("waybill.data")
                .or(() -> text("jboss.server.data.dir").map(wildFly -> wildFly + "/waybill"))
                .orElse("data");
        return Path.of(folder).toAbsolutePath().normalize();
    }

    /** Beside the transaction log: a Payara Server domain names its folder, and WildFly's is in its data folder. */
    Path serverIdFile() {
        return text("dev.waybill.transaction.log")
                .or(() -> text("jboss.server.data.dir"))
                .map(Path::of)
                .orElseGet(this::dataFolder)
                .resolve("waybill-server-id.properties");
    }

    String storeUrl() {
        return text("waybill.url")
                .orElseGet(() -> "waybill:file:" + dataFolder().resolve("store"));
    }

    Optional<String> adminPassword() {
        return SecretSettings.read(source, "waybill.admin.password");
    }

    /** From {@code alice:agents, bob:agents:supervisors}: each user, with their groups. */
    Map<String, Set<String>> users() {
        Map<String, Set<String>> users = new LinkedHashMap<>();
        for (String entry : text("waybill.users").orElse("").split("[,;\\r\\n]", -1)) {
            if (!entry.isBlank()) {
                List<String> parts = List.of(entry.split(":", -1));
                users.computeIfAbsent(Principal.user(parts.get(0)).name(), name -> new HashSet<>())
                        .addAll(parts.subList(1, parts.size()));
            }
        }
        return users;
    }

    private Optional<String> text(String name) {
        return source.apply(name).map(String::strip).filter(value -> !value.isEmpty());
    }
}
