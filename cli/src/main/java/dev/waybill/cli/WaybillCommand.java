package dev.waybill.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.admin.AdminCommands;
import java.io.IOException;
import java.io.PrintWriter;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.IVersionProvider;
import picocli.CommandLine.ScopeType;

/** The entry point of {@code bin/waybill}. */
@Command(
        name = "waybill",
        description = "A message queue that lives inside a Jakarta EE server.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        versionProvider = WaybillCommand.Version.class,
        footerHeading = "%nExamples:%n",
        footer = {"  waybill serve --demo", "  waybill status", "  waybill queue why orders", "  waybill send --help"},
        subcommands = ServeCommand.class)
public final class WaybillCommand {
    private WaybillCommand() {}

    public static void main(String[] args) throws IOException {
        // The JDK reads this once, when anything first logs.
        System.setProperty("java.util.logging.manager", LastingLogManager.class.getName());
        // Java 22 to 24 would otherwise offer a console even when the output is no terminal.
        System.setProperty("jdk.console", "java.base");
        CommandLine waybill = new CommandLine(new WaybillCommand());
        // A server's applications see this class path, so only the other commands get the engine on it.
        if (args.length == 0 || !args[0].equals("serve")) {
            ClassPath.appendJarsIn(Distribution.locate().adminLibraries());
            AdminCommands.addTo(waybill, new Installation(System.getProperties(), System.getenv()), args);
            // With no locale, as in a container, Java would print a question mark for every other character.
            if ("ANSI_X3.4-1968".equals(System.getProperty("native.encoding"))) {
                waybill.setOut(new PrintWriter(System.out, true, UTF_8))
                        .setErr(new PrintWriter(System.err, true, UTF_8));
            }
        }
        System.exit(waybill.setExpandAtFiles(false).execute(args));
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"Waybill " + Version.class.getPackage().getImplementationVersion()};
        }
    }
}
