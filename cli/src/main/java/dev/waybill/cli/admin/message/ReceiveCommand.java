package dev.waybill.cli.admin.message;

import dev.waybill.cli.Installation;
import dev.waybill.cli.admin.door.Door;
import dev.waybill.cli.admin.noun.Noun;
import dev.waybill.cli.admin.terminal.CtrlC;
import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.cli.admin.terminal.SettingWords;
import dev.waybill.console.json.Views;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "receive",
        description = {
            "Takes the next message, and writes its body byte for byte.",
            "The message leaves its queue only once that is done. Exits with 12 if there is none."
        },
        footerHeading = Noun.EXAMPLES,
        footer = {
            "  waybill receive orders --wait 30s",
            "  waybill receive photos --out cat.jpg",
            "  waybill receive orders --selector \"region = 'EU'\" --json"
        })
final class ReceiveCommand extends Noun implements Callable<Integer> {
    /** A wait that outlived this command would take a message and use one of its attempts. */
    private static final long LONGEST_ASK_SECONDS = 2;

    @Parameters(paramLabel = "QUEUE")
    private String queue = "";

    @Option(names = "--wait", paramLabel = "DURATION", description = "How long to wait for one, such as 30s (0).")
    private String wait = "0";

    @Option(names = "--selector", paramLabel = "SQL", description = "Takes only a message that matches.")
    private @Nullable String selector;

    @Option(names = "--out", paramLabel = "FILE", description = "A new file for the body. By default standard output.")
    private @Nullable Path out;

    @Option(names = "--overwrite", description = "Replaces that file if it exists.")
    private boolean overwrite;

    @Option(names = "--lease", paramLabel = "DURATION", description = "How long the writing may take (5m).")
    private String lease = "5m";

    ReceiveCommand(Installation installation) {
        super(installation);
    }

    @Override
    public Integer call() throws IOException {
        if (selector != null && selector.isBlank()) {
            throw Exit.USAGE.because("--selector is empty. Leave it out to mean any message");
        }
        Path file = Bodies.newFile(out, overwrite);
        boolean asJson = json && file == null;
        String target = queue(queue, "/receive")
                + parameter("lease", SettingWords.seconds("--lease", lease))
                + parameter("selector", selector)
                + parameter("format", asJson ? "json" : null);
        long left = SettingWords.seconds("--wait", wait);
        try (Door door = open(queue);
                var ctrlC = new CtrlC()) {
            do {
                long now = Math.min(left, LONGEST_ASK_SECONDS);
                left -= now;
                Door.Answer answer = door.send("POST", target + parameter("wait", now));
                Optional<String> held = answer.target("Location");
                if (held.isEmpty()) {
                    answer.json();
                } else if (ctrlC.isPressed()) {
                    door.send("POST", held.get() + "/release").json();
                } else {
                    take(door, answer, held.get(), file, asJson);
                    return ExitCode.OK;
                }
            } while (left > 0 && !ctrlC.isPressed());
            if (ctrlC.isPressed()) {
                return Exit.INTERRUPTED.code;
            }
        }
        throw Exit.NO_MESSAGE.because("No message in " + queue + " is ready");
    }

    private void take(Door door, Door.Answer message, String held, @Nullable Path file, boolean asJson)
            throws IOException {
        try {
            if (asJson) {
                print(message.json(), List.of());
            } else {
                Bodies.write(this, file, overwrite, message.body());
            }
        } catch (IOException | RuntimeException unwritten) {
            door.send("POST", held + "/release").json();
            Exit.Failure failure = Exit.failureOf(unwritten);
            throw failure.exit.because(failure.getMessage() + ". The message is back in its queue");
        }
        try {
            door.send("DELETE", held).json();
        } catch (Exit.Failure failure) {
            throw failure.exit.because(
                    "The message was written but not acknowledged, so it may come again: " + failure.getMessage());
        }
        if (file != null) {
            String id = message.headers().apply("Waybill-Message-Id").orElse("");
            done(Views.of(Map.of("id", id, "file", file.toString())), "Wrote " + id + " to " + file + ".");
        }
    }
}
