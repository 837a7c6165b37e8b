package dev.waybill.cli.admin.network;

import dev.waybill.cli.Installation;
import dev.waybill.cli.admin.door.Door;
import dev.waybill.cli.admin.noun.Consent;
import dev.waybill.cli.admin.noun.Noun;
import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.cli.admin.terminal.Table;
import dev.waybill.cli.admin.terminal.Words;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.List;
import java.util.Optional;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "outgoing",
        description =
                "Shows the messages on their way to other nodes. Those that wait can be browsed, moved and purged as QUEUE@NODE.",
        footerHeading = Noun.EXAMPLES,
        footer = {"  waybill outgoing list", "  waybill outgoing abandon orders@central"})
public final class OutgoingCommand extends Noun {
    public OutgoingCommand(Installation installation) {
        super(installation);
    }

    @Command(description = "Lists the outgoing queues, with their state, route and last error.")
    void list() throws IOException {
        JsonArray queues = get("/outgoing").asJsonArray();
        print(
                queues,
                new Table()
                        .fields("name")
                        .column("state", queue -> Words.plain(queue, "state"))
                        .fields("waiting", "inTransit")
                        .column("oldest", queue -> Words.age(queue, "oldest"))
                        .fields("route", "lastError")
                        .lines(queues.getValuesAs(JsonObject.class)));
    }

    @Command(
            description =
                    "Makes dead letters of its messages in transit, for a node that will never answer. They may have arrived.")
    void abandon(@Parameters(paramLabel = "QUEUE@NODE") String name, @Mixin Consent consent) throws IOException {
        try (Door door = open(name)) {
            Optional<JsonObject> queue = door.get("/outgoing").asJsonArray().getValuesAs(JsonObject.class).stream()
                    .filter(one -> one.getString("name").equals(name.strip()))
                    .findFirst();
            String act = "make dead letters of %s in transit to %s, which may have arrived"
                    .formatted(
                            queue.map(one -> Words.count(Words.number(one, "inTransit"), "message"))
                                    .orElse("the messages"),
                            name);
            if (consent.dryRun) {
                print(
                        queue.orElseThrow(() -> Exit.NOT_FOUND.because(
                                "There is no outgoing queue '" + name + "' that you may browse")),
                        List.of("Would " + act + "."));
                return;
            }
            consent.require(this, act, name.strip());
            JsonObject answer = door.send("POST", target("outgoing", name, "/abandon"))
                    .json()
                    .asJsonObject();
            print(answer, List.of("Abandoned " + Words.count(Words.number(answer, "abandoned"), "message") + "."));
        }
    }
}
