package dev.waybill.cli.admin.node;

import dev.waybill.api.operate.NodeStatus;
import dev.waybill.cli.Installation;
import dev.waybill.cli.admin.destination.QueueViews;
import dev.waybill.cli.admin.door.Door;
import dev.waybill.cli.admin.noun.Noun;
import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.cli.admin.terminal.Words;
import dev.waybill.security.Names;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

@Command(
        name = "status",
        description = {
            "Shows whether Waybill works, and what needs attention.",
            "Exits with 0 if it takes sends, 10 if it does not, and 5 if no server answers."
        },
        footerHeading = Noun.EXAMPLES,
        footer = {"  waybill status", "  waybill status --strict --json --token-file monitor.token"})
public final class StatusCommand extends Noun implements Callable<Integer> {
    @Option(names = "--strict", description = "Exits with 11 if anything needs attention.")
    private boolean strict;

    public StatusCommand(Installation installation) {
        super(installation);
    }

    @Override
    public Integer call() throws IOException {
        JsonObject status;
        try (Door door = openServer()) {
            status = door.get("/status").asJsonObject();
        }
        JsonObject health = status.getJsonObject("health");
        Optional<JsonObject> node = Words.object(status, "node");
        List<String> nodeFindings = node.map(QueueViews::findings).orElse(List.of());
        List<String> lines = new ArrayList<>();
        lines.add("Waybill %s: %s, %s, %s."
                .formatted(
                        verdict(health),
                        Words.count(Words.number(status, "queues"), "queue"),
                        Words.count(Words.number(status, "depth"), "message"),
                        Words.count(Words.number(status, "dead"), "dead letter")));
        node.map(StatusCommand::describe).ifPresent(lines::add);
        node.stream()
                .flatMap(own -> Words.objects(own, "peers").stream())
                .forEach(peer -> lines.add("Node %s shares its store, and has been up for %s."
                        .formatted(Words.text(peer, "name"), Words.age(peer, "startedAt"))));
        lines.addAll(nodeFindings);
        List<JsonObject> attention = Words.objects(status, "attention");
        boolean calm = attention.isEmpty() && nodeFindings.isEmpty();
        if (calm) {
            lines.add("Nothing needs attention.");
        } else if (!attention.isEmpty()) {
            lines.add("");
            lines.addAll(QueueViews.table(attention));
        }
        print(status, lines);
        if (!attention.isEmpty() && !json) {
            long more = Words.number(status, "attentionCount") - attention.size();
            if (more > 0) {
                remark("For the other " + more + ": waybill queue list --attention");
            }
            remark("Next: waybill queue why " + Names.shellWord(attention.get(0).getString("name")));
        }
        if (!health.getBoolean("live") || !health.getBoolean("acceptsSends")) {
            return Exit.UNHEALTHY.code;
        }
        return strict && !calm ? Exit.NEEDS_ATTENTION.code : ExitCode.OK;
    }

    private static String verdict(JsonObject health) {
        if (!health.getBoolean("live")) {
            return "HAS FAILED, and needs a restart";
        }
        return health.getBoolean("acceptsSends") ? "is working" : "IS FULL, and refuses sends";
    }

    private static String describe(JsonObject node) {
        String size = Words.size(Words.number(node, "diskBytes"));
        long free = Words.number(node, "freeBytes");
        return "Node %s has been up for %s. ".formatted(Words.text(node, "name"), Words.age(node, "startedAt"))
                + (free == NodeStatus.UNKNOWN
                        ? "Its tables in PostgreSQL take %s.".formatted(size)
                        : "Its disk has %s free of %s.".formatted(Words.size(free), size));
    }
}
