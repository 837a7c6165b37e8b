package dev.waybill.cli.admin.node;

import dev.waybill.cli.Installation;
import dev.waybill.cli.admin.noun.Noun;
import dev.waybill.cli.admin.terminal.Table;
import dev.waybill.cli.admin.terminal.Words;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import picocli.CommandLine.Command;

@Command(
        name = "door",
        description = "Shows the AMQP listener, the gateways and the mail transfer.",
        footerHeading = Noun.EXAMPLES,
        footer = "  waybill door list")
public final class DoorCommand extends Noun {
    public DoorCommand(Installation installation) {
        super(installation);
    }

    @Command(description = "Lists each server's doors, with the state and the last error of each.")
    void list() throws IOException {
        JsonArray doors = get("/doors").asJsonArray();
        List<JsonObject> all = doors.getValuesAs(JsonObject.class);
        List<String> lines = new ArrayList<>(new Table()
                .fields("kind", "name", "server", "state", "received", "sent", "detail")
                .lines(all));
        for (JsonObject door : all) {
            if (!door.isNull("lastError")) {
                lines.add("Last error of %s on %s, %s ago: %s"
                        .formatted(
                                Words.text(door, "name"),
                                Words.text(door, "server"),
                                Words.age(door, "lastErrorAt"),
                                Words.text(door, "lastError")));
            }
        }
        print(doors, lines);
    }
}
