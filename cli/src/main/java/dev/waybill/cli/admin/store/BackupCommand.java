package dev.waybill.cli.admin.store;

import dev.waybill.api.WaybillException;
import dev.waybill.cli.Installation;
import dev.waybill.cli.admin.door.Door;
import dev.waybill.cli.admin.noun.Noun;
import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.cli.admin.terminal.Progress;
import dev.waybill.console.json.Views;
import dev.waybill.security.backup.BackupFile;
import dev.waybill.security.backup.Manifest;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.math.BigInteger;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

/** {@code waybill backup}. */
@Command(
        name = "backup",
        description = "Writes a consistent copy of the store to a file, while the server runs or when it is stopped.",
        footerHeading = Noun.EXAMPLES,
        footer = {
            "  waybill backup nightly.backup",
            "  waybill backup nightly.backup --server mq.example.com:8443 --token-file token"
        })
public final class BackupCommand extends Noun implements Callable<Integer> {
    private static final List<String> LEFT_OUT = List.of(
            "The keys folder, and a master key of your own. No restore works without them, so copy them apart from this file.",
            "Your applications' databases.",
            "The server's transaction log. Branches that are in doubt now will wait for an operator after a restore.",
            "Express (non-persistent) messages, and temporary queues.");

    @Parameters(paramLabel = "FILE", description = "Only an earlier backup is replaced, and only by a whole one.")
    private Path file = Path.of("");

    public BackupCommand(Installation installation) {
        super(installation);
    }

    @Override
    public Integer call() throws IOException {
        requireReplaceable();
        Manifest manifest;
        try (Draft draft = Draft.of(file)) {
            try (Door door = open();
                    Progress progress = progress()) {
                door.send("POST", "/backup").body().writeTo(reporting(draft.out(), progress));
            } catch (IOException e) {
                throw Exit.FAILED.because("The backup broke off, and " + file + " was not written: " + e);
            }
            manifest = verified(draft.path());
            draft.publish();
        }
        long bytes = Files.size(file);
        List<String> lines = new ArrayList<>();
        lines.add("%s holds the store as it was at %s (%d bytes).".formatted(file, manifest.takenAt(), bytes));
        lines.add("It needs these keys: " + String.join(", ", manifest.keys().keySet()));
        lines.add("It leaves out:");
        LEFT_OUT.forEach(what -> lines.add("  " + what));
        Map<String, Object> answer = new LinkedHashMap<>();
        answer.put("file", file.toString());
        answer.put("sizeBytes", BigInteger.valueOf(bytes));
        answer.put("takenAt", manifest.takenAt());
        answer.put("store", manifest.store());
        answer.put("keys", List.copyOf(manifest.keys().keySet()));
        answer.put("leftOut", LEFT_OUT);
        print(Views.of(answer), lines);
        return ExitCode.OK;
    }

    private static OutputStream reporting(OutputStream file, Progress progress) {
        return new FilterOutputStream(file) {
            private long written;

            @Override
            public void write(byte[] bytes, int offset, int length) throws IOException {
                file.write(bytes, offset, length);
                written += length;
                progress.show((written >> 20) + " MiB");
            }
        };
    }

    private void requireReplaceable() throws IOException {
        if (file.toString().equals("-")) {
            throw Exit.USAGE.because("A backup goes to a file, so that it can be checked and synced");
        }
        if (Files.exists(file)
                && !(Files.isRegularFile(file) && (Files.size(file) == 0 || BackupFile.resembles(file)))) {
            throw Exit.CONFLICT.because(file + " exists, and is no backup. Name another file");
        }
    }

    private Manifest verified(Path draft) throws IOException {
        try {
            BackupFile backup = BackupFile.open(draft);
            backup.verify();
            return backup.manifest();
        } catch (WaybillException e) {
            throw Exit.FAILED.because(
                    "What came is not a whole backup, so %s was not written. The server's log may say why. %s"
                            .formatted(file, e.getMessage()));
        }
    }
}
