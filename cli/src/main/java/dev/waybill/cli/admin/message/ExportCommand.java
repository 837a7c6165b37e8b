package dev.waybill.cli.admin.message;

import dev.waybill.cli.Installation;
import dev.waybill.cli.admin.door.Door;
import dev.waybill.cli.admin.noun.Filter;
import dev.waybill.cli.admin.noun.Noun;
import dev.waybill.cli.admin.terminal.Channel;
import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.cli.admin.terminal.Output;
import dev.waybill.cli.admin.terminal.Progress;
import dev.waybill.cli.admin.terminal.Words;
import dev.waybill.console.json.Views;
import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "export",
        description = {
            "Copies a queue's messages, or those that match, whole and in the order that they arrived, as JSON Lines.",
            "They stay in the queue, unless --remove is given. The file is not encrypted, whatever the queue is."
        },
        footerHeading = Noun.EXAMPLES,
        footer = {
            "  waybill export orders orders.jsonl",
            "  waybill export orders old.jsonl --until 30d --remove",
            "  waybill export 'system$;deadletter' dead.jsonl --origin orders",
            "  waybill export 'orders;journal' --from 2h | gzip > recent.jsonl.gz"
        })
final class ExportCommand extends Noun implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "QUEUE", description = "Also a journal, a subscriber or a dead-letter queue.")
    private String queue = "";

    @Parameters(
            index = "1",
            arity = "0..1",
            paramLabel = "FILE",
            description = "A new file. By default standard output.")
    private @Nullable Path out;

    @Option(names = "--overwrite", description = "Replaces that file if it exists.")
    private boolean overwrite;

    @Option(names = "--remove", description = "Purges the messages that the file holds, once it is on the disk.")
    private boolean remove;

    @Mixin
    private Filter filter = new Filter();

    ExportCommand(Installation installation) {
        super(installation);
    }

    @Override
    public Integer call() throws IOException {
        Path file = Bodies.newFile(out, overwrite);
        if (file == null && Channel.OUT.isTerminal(installation)) {
            throw Exit.USAGE.because("This is not for a terminal. Name a file, redirect the output, or use browse");
        }
        if (file == null && remove) {
            throw Exit.USAGE.because("--remove needs a file, because nothing tells whether an output was kept");
        }
        Map<String, Object> chosen = filter.fields();
        String target = queue(queue, "/export") + Filter.query(chosen);
        var count = new AtomicLong();
        long removed = 0;
        try (Door door = open(queue);
                Progress progress = progress()) {
            Removal removal = remove ? new Removal(door, queue, chosen, progress) : null;
            Door.Answer export = door.send("GET", target);
            Output.write(file, overwrite, sink -> {
                var lines = new ExportedLines(sink, line -> progress.show("Exported " + count.incrementAndGet()));
                export.body().writeTo(lines);
                lines.requireWhole();
            });
            if (removal != null && file != null) {
                removed = removal.purgeWhatIsIn(file);
            }
        }
        String summary = "Exported " + Words.count(count.get(), "message");
        if (file == null) {
            remark(summary + ".");
        } else {
            done(
                    Views.of(Map.of(
                            "file",
                            file.toString(),
                            "messages",
                            BigDecimal.valueOf(count.get()),
                            "removed",
                            BigDecimal.valueOf(removed))),
                    summary + " to " + file + "." + (remove ? " Purged " + Words.count(removed, "message") + "." : ""));
        }
        if (remove && removed < count.get()) {
            remark("The others have been received or have only just come. The file has them too.");
            return Exit.PARTLY_DONE.code;
        }
        return ExitCode.OK;
    }
}
