package dev.waybill.cli.admin.message;

import dev.waybill.cli.Installation;
import dev.waybill.cli.admin.door.Door;
import dev.waybill.cli.admin.noun.Filter;
import dev.waybill.cli.admin.noun.Noun;
import dev.waybill.cli.admin.terminal.CtrlC;
import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.cli.admin.terminal.Table;
import dev.waybill.cli.admin.terminal.Words;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "tail",
        description = {
            "Shows messages as they arrive, until Ctrl-C. It consumes nothing, and holds up no consumer.",
            "So it misses those that are consumed between two looks, and says how many. A journal has them all."
        },
        footerHeading = Noun.EXAMPLES,
        footer = {"  waybill tail orders", "  waybill tail 'orders;journal' --last 0 --json"})
final class TailCommand extends Noun implements Callable<Integer> {
    private static final long PAUSE_MILLIS = 250;

    @Parameters(paramLabel = "QUEUE")
    private String queue = "";

    @Mixin
    private Filter filter = new Filter();

    @Option(
            names = {"-n", "--last"},
            paramLabel = "N",
            description = "Begins this many messages before the end (10).")
    private int last = 10;

    @Option(names = "--limit", paramLabel = "N", description = "Stops after this many. With --json, each is one line.")
    private long limit = Long.MAX_VALUE;

    @Option(names = "--headers", description = "Leaves out properties and bodies.")
    private boolean headersOnly;

    TailCommand(Installation installation) {
        super(installation);
    }

    @Override
    public Integer call() throws IOException {
        if (limit < 1) {
            throw Exit.USAGE.because("--limit is at least 1");
        }
        String next = queue(queue, "/tail")
                + parameter("last", last)
                + filter.query()
                + parameter("content", headersOnly ? false : null);
        Table table = MessageViews.table(new Table());
        long shown = 0;
        try (Door door = openServer(queue);
                var ctrlC = new CtrlC()) {
            var missed = new Missed();
            while (shown < limit && !ctrlC.isPressed()) {
                Door.Answer page = door.send("GET", next);
                for (JsonObject message : page.json().asJsonArray().getValuesAs(JsonObject.class)) {
                    if (shown++ < limit) {
                        print(message, List.of(String.join("  ", table.cells(message))));
                    }
                }
                next = page.target("Link").orElseThrow();
                long examined =
                        Long.parseLong(page.headers().apply("Waybill-Examined").orElseThrow());
                missed.seen += examined;
                if (examined == 0) {
                    missed.report(door);
                    ctrlC.pause(PAUSE_MILLIS);
                }
            }
        }
        return ExitCode.OK;
    }

    /** Compares what has entered the queue with what was looked at, so that a busy queue does not pass for a silent one. */
    private final class Missed {
        private long seen;
        private long enteredAtStart = -1;
        private long enteredAtLastLook;
        private long reported;

        /** Only what had entered before the last look can have been missed. */
        void report(Door door) throws IOException {
            long missed = enteredAtLastLook - enteredAtStart - seen;
            if (enteredAtStart >= 0 && missed > reported) {
                remark("Not shown, and no longer there: " + Words.count(missed - reported, "message") + ".");
                reported = missed;
            }
            JsonObject status = door.get(queue(queue, "/status")).asJsonObject();
            enteredAtLastLook = Words.number(status.getJsonObject("totals"), "entered");
            if (enteredAtStart < 0) {
                enteredAtStart = enteredAtLastLook;
                seen = 0;
            }
        }
    }
}
