package dev.waybill.engine.configuration;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Collects what is wrong with each key, so that one failed deployment shows it all. */
final class Problems {
    private static final int MOST_SHOWN = 20;
    private static final int KEY_CHARS = 300;

    private final Set<String> found = new LinkedHashSet<>();
    private @Nullable ErrorCode firstCode;

    void attempt(String key, Runnable step) {
        try {
            step.run();
        } catch (WaybillException e) {
            if (firstCode == null) {
                firstCode = e.code();
            }
            String shown = key.substring(0, Math.min(key.length(), KEY_CHARS));
            found.add((shown + ": " + e.getMessage()).replaceAll("\\p{C}", "?"));
        }
    }

    void throwIfAny() {
        if (firstCode != null) {
            // On one line, since servers quote only the first.
            String more = found.size() > MOST_SHOWN ? " | And " + (found.size() - MOST_SHOWN) + " more" : "";
            throw new WaybillException(
                    firstCode, found.stream().limit(MOST_SHOWN).collect(Collectors.joining(" | ", "", more)));
        }
    }
}
