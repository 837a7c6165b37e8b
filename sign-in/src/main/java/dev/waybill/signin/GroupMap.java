package dev.waybill.signin;

import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;

/** Turns the company's groups into Waybill's. One that is not listed gives nothing, even if Waybill has its name. */
final class GroupMap {
    private static final String SETTING = "waybill.groups";

    private final Map<String, Set<String>> byTheirs = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** From {@code Call Centre=agents; Team Leads=agents,supervisors}. */
    GroupMap(Settings settings) {
        for (String entry : settings.text(SETTING).orElse("").split("[;\\r\\n]", -1)) {
            int equals = entry.lastIndexOf('=');
            if (entry.isBlank()) {
                continue;
            }
            // A comma between entries would otherwise give one group's rights to a name that nobody has.
            if (equals < 1
                    || entry.indexOf('=') != equals
                    || !entry.substring(equals + 1).matches("\\s*[\\w.-]+(\\s*,\\s*[\\w.-]+)*\\s*")) {
                throw Settings.invalid(
                        SETTING,
                        "takes THEIRS=OURS,OURS with a semicolon between entries, not '" + entry.strip() + "'");
            }
            byTheirs.computeIfAbsent(entry.substring(0, equals).strip(), theirs -> new HashSet<>())
                    .addAll(List.of(entry.substring(equals + 1)
                            .strip()
                            .toLowerCase(Locale.ROOT)
                            .split("\\s*,\\s*", -1)));
        }
    }

    Set<String> ours(Collection<String> theirs) {
        return theirs.stream()
                .flatMap(group -> byTheirs.getOrDefault(group, Set.of()).stream())
                .collect(Collectors.toSet());
    }
}
