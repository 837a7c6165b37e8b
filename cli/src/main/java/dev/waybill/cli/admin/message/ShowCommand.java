package dev.waybill.cli.admin.message;

import dev.waybill.cli.Installation;
import dev.waybill.cli.admin.door.Door;
import dev.waybill.cli.admin.door.Pages;
import dev.waybill.cli.admin.noun.Noun;
import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.console.json.Views;
import dev.waybill.console.rest.Targets;
import dev.waybill.security.Names;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "show",
        description = "Shows one message with its failures, properties and body, and changes nothing.",
        footerHeading = Noun.EXAMPLES,
        footer = {"  waybill message show orders ID:4f1c...", "  waybill message show photos ID:4f1c... --out cat.jpg"})
final class ShowCommand extends Noun implements Callable<Integer> {
    @Parameters(index = "0", paramLabel = "QUEUE")
    private String queue = "";

    @Parameters(index = "1", paramLabel = "ID", description = "Its id, or its position.")
    private String message = "";

    @Option(names = "--body", description = "Writes only the body, whole and byte for byte.")
    private boolean bodyOnly;

    @Option(names = "--out", paramLabel = "FILE", description = "The same, to a new file.")
    private @Nullable Path out;

    @Option(names = "--overwrite", description = "Replaces that file if it exists.")
    private boolean overwrite;

    ShowCommand(Installation installation) {
        super(installation);
    }

    @Override
    public Integer call() throws IOException {
        Path file = Bodies.newFile(out, overwrite);
        boolean bodyWanted = bodyOnly || out != null;
        if (message.isBlank()) {
            throw Exit.USAGE.because("The id is empty");
        } else if (bodyWanted && file == null && json) {
            throw Exit.USAGE.because("A body is not JSON. With --json, give --out FILE");
        }
        try (Door door = open(queue)) {
            JsonObject found = find(door);
            if (!bodyWanted) {
                print(found, MessageViews.details(found));
                return ExitCode.OK;
            }
            Bodies.write(
                    this,
                    file,
                    overwrite,
                    door.send("GET", at(found.getString("position"), "/body")).body());
            if (file != null) {
                done(Views.of(Map.of("id", found.getString("id"), "file", file.toString())), "Wrote " + file + ".");
            }
        }
        return ExitCode.OK;
    }

    private JsonObject find(Door door) throws IOException {
        if (message.strip().matches("\\d-\\d+")) {
            return door.get(at(message, "")).asJsonObject();
        }
        String target = queue(queue, "/messages") + Pages.size(1) + parameter("id", message.strip());
        return Pages.first(1, door, target, progress()).items().stream()
                .findFirst()
                .orElseThrow(() -> Exit.NOT_FOUND.because("That message is not in " + queue
                        + ". To find it: waybill message search " + Names.shellWord(message.strip())));
    }

    private String at(String position, String rest) {
        return queue(queue, "/messages/" + Targets.SEE_QUERY + rest) + parameter("position", position);
    }
}
