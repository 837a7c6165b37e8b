package dev.waybill.security.audit;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.security.ProcessSettings;
import java.util.Optional;
import java.util.function.Function;

/**
 * How much of the trail is kept. A limit of 0 is one that the operator has not set: the store keeps its own, so a program
 * that opens a server's store without its settings deletes nothing.
 */
public record Retention(int maxMebibytes, int maxDays) {
    public static final Retention UNSET = new Retention(0, 0);
    public static final Retention DEFAULT = new Retention(1024, 400);

    public static Retention read(Function<String, Optional<String>> source) {
        return new Retention(limit(source, "waybill.audit.max.mib"), limit(source, "waybill.audit.max.days"));
    }

    public Retention orElse(Retention other) {
        return new Retention(
                maxMebibytes == 0 ? other.maxMebibytes : maxMebibytes, maxDays == 0 ? other.maxDays : maxDays);
    }

    public long maxBytes() {
        return (long) maxMebibytes << 20;
    }

    @Override
    public String toString() {
        return maxMebibytes + " MiB and " + maxDays + " days";
    }

    private static int limit(Function<String, Optional<String>> source, String name) {
        String text = source.apply(name).orElse("").strip();
        if (text.isEmpty()) {
            return 0;
        }
        if (!text.matches("0*[1-9][0-9]{0,8}")) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING,
                    "%s must be a whole number from 1 to 999999999, with no unit, not '%s'"
                            .formatted(ProcessSettings.variable(name), Texts.clean(text, 80)));
        }
        return Integer.parseInt(text);
    }
}
