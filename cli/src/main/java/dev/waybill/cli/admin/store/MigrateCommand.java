package dev.waybill.cli.admin.store;

import dev.waybill.cli.Installation;
import dev.waybill.cli.admin.door.StoreDoor;
import dev.waybill.cli.admin.noun.Noun;
import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.cli.admin.terminal.Progress;
import dev.waybill.cli.admin.terminal.Words;
import dev.waybill.console.json.Views;
import dev.waybill.engine.migrate.Inventory;
import dev.waybill.engine.migrate.Migration;
import dev.waybill.engine.store.PreparedBranch;
import dev.waybill.security.Names;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code waybill migrate}. */
@Command(
        name = "migrate",
        description = {
            "Moves a stopped file store, whole, into the empty PostgreSQL database that WAYBILL_URL names.",
            "It compares the copy with the store, and then keeps the file store from starting."
        },
        footerHeading = Noun.EXAMPLES,
        footer = {"  waybill migrate", "  waybill migrate /var/lib/shop/queues"})
public final class MigrateCommand extends LocalCommand {
    private static final int ENTRIES_PER_REPORT = 1000;

    @Parameters(
            arity = "0..1",
            paramLabel = "FOLDER",
            description = "A data folder or a store's folder. By default WAYBILL_DATA.")
    private @Nullable Path folder;

    @Option(
            names = "--temp",
            paramLabel = "FOLDER",
            description = "Where RocksDB's library is unpacked meanwhile. By default the system's temporary folder.")
    private Path temp = Path.of(System.getProperty("java.io.tmpdir"));

    public MigrateCommand(Installation installation) {
        super(installation);
    }

    @Override
    int run() throws IOException {
        LocalStore target = LocalStore.of(installation);
        if (target.isFileStore()) {
            throw Exit.USAGE.because(
                    "Set WAYBILL_URL to the database, as in waybill:postgresql://HOST:PORT/DATABASE?user=NAME");
        }
        Path store = folder == null ? installation.data().resolve("store") : LocalStore.folderAt(folder);
        if (Files.isDirectory(store)) {
            StoreDoor.requireOwner(store);
        }
        LocalStore source = LocalStore.in(installation, store);
        return withScratch(temp, scratch -> {
            Migration.Result result;
            try (Progress progress = progress()) {
                result = Migration.run(
                        source.url(),
                        target.url(),
                        scratch,
                        reporting(progress, "copied"),
                        reporting(progress, "compared"));
            }
            report(result, source.keys().folderOrDefault());
            return ExitCode.OK;
        });
    }

    private void report(Migration.Result result, Path keys) {
        List<String> lines = new ArrayList<>();
        Map<String, Object> answer = new LinkedHashMap<>();
        Inventory moved = result.moved();
        if (moved == null) {
            lines.add("An earlier run had moved the store. This one has marked the file store as moved.");
        } else {
            lines.add(
                    "Moved the store, and found the copy the same. Entries: %d (%s). Definitions: %d. Duplicate keys: %d."
                            .formatted(moved.entries(), Words.size(moved.bytes()), moved.definitions(), moved.keys()));
            answer.put("entries", BigInteger.valueOf(moved.entries()));
            answer.put("sizeBytes", BigInteger.valueOf(moved.bytes()));
        }
        List<String> inDoubt = result.inDoubt().stream().map(PreparedBranch::id).toList();
        if (!inDoubt.isEmpty()) {
            lines.add("These branches are still in doubt. Start the server that has their transaction log first:");
            inDoubt.forEach(id -> lines.add("  " + id));
        }
        lines.add(
                "Start one node with this WAYBILL_URL and WAYBILL_KEYS=%s, and only then copy that folder to other nodes."
                        .formatted(Names.shellWord(keys.toString())));
        lines.add(result.wayBack());
        answer.put("inDoubt", inDoubt);
        answer.put("keysFolder", keys.toString());
        print(Views.of(answer), lines);
    }

    private static LongConsumer reporting(Progress progress, String done) {
        return entries -> {
            if (entries % ENTRIES_PER_REPORT == 0) {
                progress.show(entries + " entries " + done);
            }
        };
    }
}
