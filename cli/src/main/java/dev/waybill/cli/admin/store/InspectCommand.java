package dev.waybill.cli.admin.store;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.cli.Installation;
import dev.waybill.cli.admin.noun.Noun;
import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.console.json.Views;
import dev.waybill.engine.backup.Inspector;
import dev.waybill.engine.backup.Report;
import dev.waybill.engine.backup.Salvage;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code waybill inspect}. */
@Command(
        name = "inspect",
        description = {
            "Checks a stopped store, a PostgreSQL store or a backup, and changes none: checksums, every payload, counts, indexes, keys, the"
                    + " audit trail and in-doubt branches.",
            "Exits with 9 if it finds a fault."
        },
        footerHeading = Noun.EXAMPLES,
        footer = {"  waybill inspect", "  waybill inspect nightly.backup", "  waybill inspect --salvage rescued"})
public final class InspectCommand extends LocalCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "PATH",
            description = "A backup, a data folder or a store's folder. By default the store of WAYBILL_DATA.")
    private @Nullable Path path;

    @Option(
            names = "--temp",
            paramLabel = "FOLDER",
            description =
                    "Where RocksDB's library and a backup are unpacked meanwhile. By default the system's temporary folder.")
    private Path temp = Path.of(System.getProperty("java.io.tmpdir"));

    @Option(
            names = "--salvage",
            paramLabel = "FOLDER",
            description = "Rescues what is whole in a damaged file store into this new folder, and then checks that.")
    private @Nullable Path salvage;

    public InspectCommand(Installation installation) {
        super(installation);
    }

    @Override
    int run() throws IOException {
        try {
            return withScratch(temp, scratch -> {
                if (salvage != null) {
                    return salvageInto(salvage.toAbsolutePath().normalize(), scratch);
                }
                Report report = inspect(scratch);
                print(view(report), lines(report));
                return report.isSound() ? ExitCode.OK : Exit.TAMPERED.code;
            });
        } catch (WaybillException e) {
            throw e.code() == ErrorCode.STORE_LOCKED
                    ? Exit.CONFLICT.because("The store is in use. Stop its server, or take a backup and inspect that")
                    : e;
        }
    }

    private Report inspect(Path scratch) throws IOException {
        LocalStore store = LocalStore.of(installation);
        if (path != null && !Files.isDirectory(path)) {
            return Inspector.ofBackup(path, store.keys(), scratch);
        }
        if (path != null) {
            store = LocalStore.in(installation, LocalStore.folderAt(path));
        }
        return Inspector.ofStore(store.url(), store.keys(), scratch);
    }

    private int salvageInto(Path folder, Path scratch) throws IOException {
        if (path != null && !Files.isDirectory(path)) {
            throw Exit.USAGE.because(path + " is no folder. Only a store can be salvaged, and not a backup");
        }
        LocalStore store =
                path == null ? LocalStore.of(installation) : LocalStore.in(installation, LocalStore.folderAt(path));
        Salvage result = Salvage.run(store.url(), store.keys(), folder, scratch, InstantSource.system());
        Report report = Inspector.ofStore("waybill:file:" + folder, store.keys(), scratch);
        List<String> lines = new ArrayList<>(result.damage());
        result.missing().forEach((queue, count) -> lines.add("Missing from %s: %d.".formatted(queue, count)));
        result.newQueues().forEach(queue -> lines.add("Messages whose own queue is unknown are in: " + queue));
        lines.add("The new store is in " + folder + ".");
        lines.addAll(lines(report));
        lines.add(
                "Damage can also undo changes: look for messages that were consumed already, and check the users and ACLs.");
        lines.add("To use it, move the damaged folder away and put this one in its place.");
        print(Views.fieldsOf(result).add("report", view(report)).build(), lines);
        return report.isSound()
                        && result.damage().isEmpty()
                        && result.missing().isEmpty()
                        && result.newQueues().isEmpty()
                ? ExitCode.OK
                : Exit.TAMPERED.code;
    }

    private static JsonValue view(Report report) {
        return Views.fieldsOf(report).add("sound", report.isSound()).build();
    }

    private static List<String> lines(Report report) {
        List<String> lines = new ArrayList<>();
        lines.add("%s. Messages read: %d. Audit records read: %d."
                .formatted(report.isSound() ? "Sound" : "NOT SOUND", report.messages(), report.auditRecords()));
        report.faults().forEach(fault -> lines.add(fault.check() + ": " + fault.message()));
        if (report.faultCount() > report.faults().size()) {
            lines.add(
                    "Further faults: " + (report.faultCount() - report.faults().size()) + ".");
        }
        if (!report.keys().isEmpty()) {
            lines.add("It needs these keys: " + String.join(", ", report.keys()));
        }
        report.inDoubt()
                .forEach(branch -> lines.add("In doubt: %s, of node %s.%s"
                        .formatted(
                                branch.id(),
                                branch.owner(),
                                branch.restored() ? " Only an operator can finish it." : "")));
        lines.addAll(report.notes());
        return lines;
    }
}
