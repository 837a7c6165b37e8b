package dev.waybill.cli.admin.destination;

import dev.waybill.cli.Installation;
import dev.waybill.cli.admin.door.Door;
import dev.waybill.cli.admin.door.Pages;
import dev.waybill.cli.admin.noun.Filter;
import dev.waybill.cli.admin.noun.Noun;
import dev.waybill.cli.admin.noun.Sweeping;
import dev.waybill.cli.admin.terminal.Words;
import dev.waybill.console.json.Views;
import dev.waybill.security.Names;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "queue",
        description = "Lists, inspects, changes and empties queues.",
        footerHeading = Noun.EXAMPLES,
        footer = {
            "  waybill queue list --attention",
            "  waybill queue list orders --sort depth",
            "  waybill queue why orders",
            "  waybill queue show orders",
            "  waybill queue create orders maxAttempts=5 encrypted=true",
            "  waybill queue set orders maxBytes=2GB firstRetryDelay=30s",
            "  waybill queue pause orders",
            "  waybill queue resume orders",
            "  waybill queue purge orders --until 7d --dry-run",
            "  waybill queue delete orders --yes"
        })
public final class QueueCommand extends DestinationCommand {
    public QueueCommand(Installation installation) {
        super(installation, false);
    }

    @Command(description = "Says why its messages are not moving.")
    void why(@Parameters(paramLabel = "NAME") String name) throws IOException {
        try (Door door = open(name)) {
            JsonObject diagnosis = door.get(queue(name, "/diagnosis")).asJsonObject();
            JsonObject status = diagnosis.getJsonObject("status");
            List<JsonObject> subscribers = stuckSubscribers(door, status);
            Map<String, JsonValue> answer = new LinkedHashMap<>(diagnosis);
            answer.put("stuckSubscribers", Views.of(subscribers));
            print(Views.of(answer), QueueViews.diagnosis(diagnosis, subscribers));
            if (!json && !subscribers.isEmpty()) {
                remark("Next: waybill queue why "
                        + Names.shellWord(subscribers.get(0).getString("name")));
            }
            if (!json && Words.number(status, "dead") > 0) {
                remark("Next: waybill dead-letter list " + Names.shellWord(status.getString("destination")));
            }
        }
    }

    @Command(description = "Deletes its messages, or those that match.")
    int purge(@Parameters(paramLabel = "NAME") String name, @Mixin Filter filter, @Mixin Sweeping sweeping)
            throws IOException {
        Map<String, Object> chosen = filter.fields();
        try (Door door = open(name)) {
            var work = new Sweeping.Work("purge", List.of(name), "from " + name, name.strip(), Map.of());
            return sweeping.run(this, door, work, chosen, Sweeping::only);
        }
    }

    /** A topic's messages wait in its subscribers, so that is where its findings are. Worst first. */
    private List<JsonObject> stuckSubscribers(Door door, JsonObject status) throws IOException {
        if (!status.getString("kind").equals("TOPIC")) {
            return List.of();
        }
        String topic = status.getString("name");
        String target = "/status/queues?kind=subscriber&attention=true&sort=attention"
                + parameter("q", topic + ";subscriber;")
                + Pages.size(Pages.LARGEST);
        return Pages.all(door, target, progress()).stream()
                .filter(subscriber -> subscriber.getString("destination").equals(topic))
                .toList();
    }
}
