package dev.waybill.door;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Quantities;
import dev.waybill.api.WaybillException;
import dev.waybill.security.Names;
import dev.waybill.security.ProcessSettings;
import dev.waybill.settings.SecretSettings;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.UnaryOperator;
import java.util.stream.Stream;

/** Reads a door's settings, and names the one that is wrong. */
public final class DoorSettings {
    private final Function<String, Optional<String>> source;
    private final UnaryOperator<String> label;

    /** The operator says what a user calls a setting. */
    public DoorSettings(Function<String, Optional<String>> source, UnaryOperator<String> label) {
        this.source = source;
        this.label = label;
    }

    public static DoorSettings ofServer(Function<String, Optional<String>> source) {
        return new DoorSettings(source, ProcessSettings::variable);
    }

    public Optional<String> text(String name) {
        return source.apply(name).map(String::strip).filter(value -> !value.isEmpty());
    }

    public String required(String name, String example) {
        return text(name).orElseThrow(() -> invalid(name, "is missing. Give it a value such as " + example));
    }

    /** Commas or line ends part the items. */
    public List<String> list(String name) {
        return Stream.of(text(name).orElse("").split("[,\\r\\n]"))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .distinct()
                .toList();
    }

    public Optional<String> secret(String name) {
        return SecretSettings.read(source, name);
    }

    public Optional<Boolean> flag(String name) {
        return parsed(name, Quantities::flag);
    }

    public Optional<Duration> duration(String name, Duration least) {
        Optional<Duration> value = parsed(name, Quantities::duration);
        if (value.isPresent()
                && (value.get().compareTo(least) < 0 || value.get().toDays() > 7)) {
            throw invalid(name, "must be from " + least.toMillis() + "ms to 7d");
        }
        return value;
    }

    public Optional<Integer> number(String name, int least, int most) {
        return text(name).map(text -> {
            if (!text.matches("\\d{1,9}") || Integer.parseInt(text) < least || Integer.parseInt(text) > most) {
                throw invalid(
                        name, "needs a whole number from %d to %d, not %s".formatted(least, most, Names.quote(text)));
            }
            return Integer.parseInt(text);
        });
    }

    /** The parser throws an {@link IllegalArgumentException} that says what the setting needs. */
    public <T> Optional<T> parsed(String name, Function<String, T> parser) {
        try {
            return text(name).map(parser);
        } catch (IllegalArgumentException e) {
            throw invalid(name, String.valueOf(e.getMessage()));
        }
    }

    public WaybillException invalid(String name, String problem) {
        return new WaybillException(ErrorCode.INVALID_SETTING, label.apply(name) + " " + problem);
    }
}
