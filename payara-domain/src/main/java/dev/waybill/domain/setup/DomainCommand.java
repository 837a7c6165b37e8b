package dev.waybill.domain.setup;

import dev.waybill.domain.Layout;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.ScopeType;

/** The commands of {@code bin/waybill-domain} that work on any domain. */
@Command(name = "waybill-domain")
public final class DomainCommand {
    private static final String DRY_RUN = "Shows the changes, and makes none.";

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            scope = ScopeType.INHERIT,
            description = "Shows this help.")
    boolean help;

    private DomainCommand() {}

    /** Runs a command, and exits with 0, with 1 if it failed, or with 2 if it was mistyped. */
    public static void main(String[] arguments) {
        System.exit(new CommandLine(new DomainCommand())
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    System.err.println(
                            "waybill-domain: " + (failure instanceof Refusal ? failure.getMessage() : failure));
                    return 1;
                })
                .execute(arguments));
    }

    @Command(description = "Adds Waybill to a domain. A running domain is restarted, if anything changes.")
    void setup(
            @Option(names = "--dry-run", description = DRY_RUN) boolean dryRun,
            @Option(names = "--embedded", description = "An EAR brings the adapter, so waybill.rar is not deployed.")
                    boolean embedded,
            @Option(names = "--stand-alone", description = "Deploys waybill.rar for all applications. The default.")
                    boolean standAlone,
            @Option(
                            names = "--default-jms",
                            negatable = true,
                            description = "Gives Waybill whatever names no adapter, in place of the built-in broker.")
                    @Nullable
                    Boolean defaultJms,
            @Option(
                            names = "--data",
                            paramLabel = "DIR",
                            defaultValue = "${env:WAYBILL_DATA}",
                            description = "The store's folder. Default: data in the domain.")
                    @Nullable
                    Path data,
            @Mixin DomainOptions domain)
            throws IOException, InterruptedException {
        if (embedded && standAlone) {
            throw new Refusal("choose --embedded or --stand-alone: only one adapter can open the store.");
        }
        Boolean shape = (embedded || standAlone) ? Boolean.valueOf(embedded) : null;
        Path folder = data == null || data.toString().isBlank()
                ? null
                : data.toAbsolutePath().normalize();
        Layout layout = domain.layout();
        DomainProcess server = domain.process();
        DomainFiles files = files(layout);
        var preview = new Configuration(layout, new DomainXml(layout.domain()));
        preview.setUp(shape, defaultJms, folder);
        List<String> steps = new ArrayList<>(files.changes());
        steps.addAll(preview.changes());
        if (!preview.leftOnBuiltInBroker().isEmpty()) {
            System.out.println("These stay on the built-in broker until you make them anew on Waybill: "
                    + preview.leftOnBuiltInBroker());
        }
        boolean running = server.running().isPresent();
        if (!show(steps, running, dryRun)) {
            return;
        }
        domain.requireOwner(new DomainXml(layout.domain()));
        server.stop();
        // The server may have written its configuration since the preview.
        var xml = new DomainXml(layout.domain());
        var configuration = new Configuration(layout, xml);
        configuration.setUp(shape, defaultJms, folder);
        files.install(configuration.dataFolder().filter(path -> !path.toString().contains("${")));
        xml.save();
        System.out.println("The domain is set up.");
        if (running) {
            server.start();
        }
    }

    @Command(description = "Recovers what is in doubt, and takes the set-up out again. The store stays.")
    void undo(
            @Option(names = "--dry-run", description = DRY_RUN) boolean dryRun,
            @Option(
                            names = "--skip-recovery",
                            description = "For a domain that cannot recover. Transactions in doubt may be lost.")
                    boolean skipRecovery,
            @Mixin DomainOptions domain)
            throws IOException, InterruptedException {
        Layout layout = domain.layout();
        DomainProcess server = domain.process();
        var preview = new Configuration(layout, new DomainXml(layout.domain()));
        List<String> steps = new ArrayList<>();
        if (preview.isSetUp()) {
            preview.undo();
            if (!skipRecovery) {
                steps.add("Recover the transactions that are in doubt, in a start that runs no application");
            }
            steps.addAll(preview.changes());
            steps.add("Delete the module and the copy of the adapter from " + layout.folder());
        }
        boolean running = server.running().isPresent();
        if (!show(steps, running, dryRun)) {
            return;
        }
        domain.requireOwner(new DomainXml(layout.domain()));
        server.stop();
        if (!skipRecovery) {
            server.recover();
        }
        var xml = new DomainXml(layout.domain());
        new Configuration(layout, xml).undo();
        xml.save();
        files(layout).remove();
        System.out.println("The set-up is undone.");
        if (running) {
            server.startPlainly();
        }
    }

    @Command(description = "Runs start-domain, waits for the applications, and fails if one did not load.")
    void start(@Mixin DomainOptions domain) throws IOException, InterruptedException {
        Layout layout = domain.layout();
        if (!new Configuration(layout, new DomainXml(layout.domain())).isSetUp()) {
            throw new Refusal(layout.domain() + " is not set up. Run waybill-domain setup first.");
        }
        DomainProcess server = domain.process();
        if (server.running().isPresent()) {
            throw new Refusal("the domain is running already.");
        }
        server.start();
        System.out.println("Waybill is ready.");
    }

    /** Prints the plan, and tells whether to carry it out. */
    private static boolean show(List<String> steps, boolean running, boolean dryRun) {
        if (steps.isEmpty()) {
            System.out.println("Nothing to change.");
            return false;
        }
        System.out.println(running ? "Changes, for which the domain is stopped and then started again:" : "Changes:");
        steps.forEach(step -> System.out.println("  " + step));
        if (dryRun) {
            System.out.println("This was a dry run: nothing has changed.");
        }
        return !dryRun;
    }

    private static DomainFiles files(Layout layout) {
        return new DomainFiles(layout, Path.of(System.getProperty("waybill.home")));
    }
}
