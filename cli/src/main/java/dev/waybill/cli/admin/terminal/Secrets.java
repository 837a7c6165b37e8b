package dev.waybill.cli.admin.terminal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.Installation;
import java.io.Console;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Reads secrets from a file, the environment or the terminal. An argument would show in the list of processes. */
public final class Secrets {

    private Secrets() {}

    /** Spaces count, but not the line end or the byte order mark that an editor adds. */
    public static Optional<String> given(Installation installation, @Nullable Path file, String variable)
            throws IOException {
        Optional<String> named = installation.secret(variable + "_FILE").map(String::strip);
        if (file == null && named.isPresent() && installation.secret(variable).isPresent()) {
            throw Exit.USAGE.because("Set " + variable + " or " + variable + "_FILE, not both");
        }
        Path source = file != null ? file : named.map(Path::of).orElse(null);
        Optional<String> text = source == null
                ? installation.secret(variable)
                : Optional.of(
                        source.equals(Channel.AS_FILE)
                                ? new String(System.in.readAllBytes(), UTF_8)
                                : Files.readString(source));
        return text.map(secret -> secret.replaceAll("\\A\uFEFF|[\\r\\n]+\\z", ""));
    }

    /** The password that the settings give admin at the first start. Its file may be gone by now. */
    public static Optional<String> ofFirstStart(Installation installation) throws IOException {
        Optional<Path> file =
                installation.setting("waybill.admin.password.file").map(Path::of);
        return file.isPresent() && !Files.isReadable(file.get())
                ? Optional.empty()
                : given(installation, file.orElse(null), "WAYBILL_ADMIN_PASSWORD");
    }

    /** With no terminal it fails, and names the other ways. */
    @SuppressWarnings("SystemConsoleNull") // WaybillCommand chooses the console for which this test holds.
    public static String ask(String what, String otherWays) {
        Console console = System.console();
        char[] typed = console == null ? null : console.readPassword("%s: ", Terminal.escape(what));
        if (typed == null) {
            throw Exit.USAGE.because(what + " is needed, and there is no terminal to ask on. Use " + otherWays);
        }
        return new String(typed);
    }
}
