package dev.waybill.cli;

import java.io.InputStream;
import java.util.logging.LogManager;
import java.util.logging.SimpleFormatter;
import org.jspecify.annotations.Nullable;

/**
 * Keeps the handlers of {@link ServerLog} in place. Payara replaces them as it boots, and the JDK closes them as soon as
 * a shutdown begins, which would lose whatever goes wrong while the server stops.
 */
public final class LastingLogManager extends LogManager {
    /** Called by the JDK. */
    public LastingLogManager() {}

    @Override
    public void readConfiguration() {}

    @Override
    public void readConfiguration(InputStream configuration) {}

    @Override
    public void reset() {}

    /** Micro cannot boot without a formatter's name, although nothing here uses it. */
    @Override
    public @Nullable String getProperty(String name) {
        return name.equals("java.util.logging.ConsoleHandler.formatter") ? SimpleFormatter.class.getName() : null;
    }
}
