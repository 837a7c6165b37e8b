package dev.waybill.cli;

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
        subcommands = ServeCommand.class)
public final class WaybillCommand {
    private WaybillCommand() {}

    public static void main(String[] args) {
        // The JDK reads this once, when anything first logs.
        System.setProperty("java.util.logging.manager", LastingLogManager.class.getName());
        // Java 22 to 24 would otherwise offer a console even when the output is no terminal.
        System.setProperty("jdk.console", "java.base");
        System.exit(
                new CommandLine(new WaybillCommand()).setExpandAtFiles(false).execute(args));
    }

    static final class Version implements IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"Waybill " + Version.class.getPackage().getImplementationVersion()};
        }
    }
}
