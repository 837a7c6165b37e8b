package dev.waybill.cli.admin.terminal;

import dev.waybill.cli.Installation;
import java.nio.file.Path;
import java.util.Locale;

/** The standard streams. Java can tell only whether input and output are both a terminal, so the launcher says which are. */
public enum Channel {
    IN,
    OUT,
    ERR;

    /** Names a standard stream where a file is asked for. */
    public static final Path AS_FILE = Path.of("-");

    @SuppressWarnings("SystemConsoleNull") // WaybillCommand chooses the console for which this test holds.
    public boolean isTerminal(Installation installation) {
        return installation
                .setting("waybill.terminal")
                .map(terminals -> terminals.contains(name().toLowerCase(Locale.ROOT)))
                .orElseGet(() -> System.console() != null);
    }
}
