package dev.waybill.console.metrics;

import java.io.IOException;
import java.io.Writer;
import java.time.Duration;
import java.time.Instant;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** Writes Prometheus's text format, version 0.0.4. A sample belongs to the family that was begun last. */
final class Exposition {
    private final Writer out;
    private String family = "";

    Exposition(Writer out) {
        this.out = out;
    }

    static String label(String name, String value) {
        return name + "=\"" + value.replace("\\", "\\\\").replace("\"", "\\\"").replace("\n", "\\n") + '"';
    }

    static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT);
    }

    static long bit(boolean on) {
        return on ? 1 : 0;
    }

    /** In seconds, and 0 for no time. */
    static long age(@Nullable Instant since, Instant now) {
        return since == null ? 0 : Math.max(0, Duration.between(since, now).toSeconds());
    }

    /** A name that ends in {@code _total} is a counter's, and any other a gauge's. */
    void begin(String name, String help) throws IOException {
        family = "waybill_" + name;
        out.write("# HELP " + family + " " + help + "\n");
        out.write("# TYPE " + family + (name.endsWith("_total") ? " counter\n" : " gauge\n"));
    }

    void single(String name, String help, long value) throws IOException {
        begin(name, help);
        out.write(family + " " + value + "\n");
    }

    void sample(String labels, long value) throws IOException {
        out.write(family + "{" + labels + "} " + value + "\n");
    }
}
