package dev.waybill.cli.admin.destination;

import dev.waybill.cli.admin.terminal.Table;
import dev.waybill.cli.admin.terminal.Words;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A queue's state, for people. */
public final class QueueViews {
    private QueueViews() {}

    public static List<String> table(List<JsonObject> queues) {
        return new Table()
                .fields("name")
                .column("kind", queue -> Words.plain(queue, "kind"))
                .fields("depth", "ready", "inFlight", "dead", "consumers")
                .column("oldest", queue -> Words.age(queue, "oldestAt"))
                .column("attention", QueueViews::attention)
                .lines(queues);
    }

    static List<String> figures(JsonObject status) {
        Map<String, String> values = new LinkedHashMap<>();
        values.put(Words.plain(status, "kind"), Words.text(status, "name"));
        Optional<JsonObject> outgoing = Words.object(status, "outgoing");
        values.put("depth", outgoing.map(way -> transfer(status, way)).orElseGet(() -> states(status)));
        values.put("oldest", Words.age(status, "oldestAt"));
        values.put("dead letters", Words.text(status, "dead"));
        outgoing.ifPresentOrElse(
                way -> {
                    values.put("state", Words.plain(way, "state"));
                    values.put("route", Words.text(way, "route"));
                    values.put("last error", Words.text(way, "lastError"));
                },
                () -> values.put("consumers", Words.text(status, "consumers")));
        values.put(
                "each second",
                String.format(
                        Locale.ROOT,
                        "%.1f in, %.1f out",
                        status.getJsonNumber("inPerSecond").doubleValue(),
                        status.getJsonNumber("outPerSecond").doubleValue()));
        long quota = Words.number(status, "maxBytes");
        values.put("size", Words.size(Words.number(status, "bytes")) + (quota == 0 ? "" : " of " + Words.size(quota)));
        values.put("paused", paused(status));
        return Table.pairs(values);
    }

    public static List<String> findings(JsonObject status) {
        return Words.objects(status, "findings").stream()
                .map(finding -> "! " + Words.text(finding, "text"))
                .toList();
    }

    static List<String> diagnosis(JsonObject diagnosis, List<JsonObject> stuckSubscribers) {
        JsonObject status = diagnosis.getJsonObject("status");
        List<String> lines = new ArrayList<>(findings(status));
        for (JsonObject subscriber : stuckSubscribers) {
            Words.objects(subscriber, "findings")
                    .forEach(finding ->
                            lines.add("! " + subscriber.getString("name") + ": " + Words.text(finding, "text")));
        }
        if (lines.isEmpty()) {
            lines.add("Nothing needs attention.");
        }
        lines.add("");
        lines.addAll(figures(status));
        section(
                lines,
                "Consumers",
                Words.objects(diagnosis, "consumers"),
                new Table()
                        .column(
                                "principal",
                                consumer -> Words.text(consumer, "principal")
                                        + (consumer.get("node") instanceof JsonString
                                                ? " on node " + Words.text(consumer, "node")
                                                : ""))
                        .column("open for", consumer -> Words.age(consumer, "since"))
                        .fields("paused", "selector"));
        section(
                lines,
                "In a consumer's hands",
                Words.objects(diagnosis, "held"),
                new Table().fields("messageId", "principal").column("held for", held -> Words.age(held, "since")));
        section(
                lines,
                "Groups that wait for their first message",
                Words.objects(diagnosis, "blockedGroups"),
                new Table()
                        .fields("group", "waiting", "messageId")
                        .column("state", group -> Words.plain(group, "state")));
        Words.object(diagnosis, "lastNotNow").ifPresent(remark -> remark(lines, "The last 'not now'", remark));
        Words.object(diagnosis, "lastFailure").ifPresent(remark -> remark(lines, "The last failure", remark));
        return lines;
    }

    /** What is switched off, or empty. */
    static String paused(JsonObject queue) {
        return Stream.of("receive", "send")
                .filter(what -> !queue.getBoolean(what + "Enabled"))
                .map(what -> what.replaceFirst("e?$", "ing"))
                .collect(Collectors.joining(" and "));
    }

    private static String states(JsonObject status) {
        return "%s: %s ready, %s in flight, %s scheduled, %s blocked"
                .formatted(Stream.of("depth", "ready", "inFlight", "scheduled", "blocked")
                        .map(field -> Words.text(status, field))
                        .toArray());
    }

    private static String transfer(JsonObject status, JsonObject outgoing) {
        return "%s: %s waiting, %s in transit"
                .formatted(
                        Words.text(status, "depth"),
                        Words.text(outgoing, "waiting"),
                        Words.text(outgoing, "inTransit"));
    }

    private static String attention(JsonObject queue) {
        Set<String> kinds = new LinkedHashSet<>();
        Words.objects(queue, "findings").forEach(finding -> kinds.add(Words.plain(finding, "kind")));
        if (!paused(queue).isEmpty()) {
            kinds.add("paused");
        }
        return String.join(", ", kinds);
    }

    private static void section(List<String> lines, String title, List<JsonObject> rows, Table table) {
        if (!rows.isEmpty()) {
            lines.addAll(List.of("", title + ":"));
            table.lines(rows).forEach(line -> lines.add("  " + line));
        }
    }

    private static void remark(List<String> lines, String title, JsonObject remark) {
        String message = Words.text(remark, "messageId");
        lines.add("");
        lines.add("%s, %s ago, by %s%s:"
                .formatted(
                        title,
                        Words.age(remark, "at"),
                        Words.text(remark, "principal"),
                        message.isEmpty() ? "" : ", on " + message));
        lines.addAll(Words.indented(Words.text(remark, "text")));
    }
}
