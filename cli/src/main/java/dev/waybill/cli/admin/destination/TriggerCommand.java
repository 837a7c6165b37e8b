package dev.waybill.cli.admin.destination;

import dev.waybill.api.trigger.Trigger;
import dev.waybill.cli.Installation;
import dev.waybill.cli.admin.door.Door;
import dev.waybill.cli.admin.noun.Consent;
import dev.waybill.cli.admin.noun.Noun;
import dev.waybill.cli.admin.terminal.SettingWords;
import dev.waybill.cli.admin.terminal.Table;
import dev.waybill.cli.admin.terminal.Words;
import dev.waybill.console.json.Views;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(
        name = "trigger",
        description = "Manages the rules that forward a queue's messages, or call a handler or a webhook.",
        footerHeading = Noun.EXAMPLES,
        footer = {
            "  waybill trigger list",
            "  waybill trigger show rush",
            "  waybill trigger set rush queue=orders mode=peek label-contains=rush forward=alerts",
            "  waybill trigger disable rush",
            "  waybill trigger enable rush",
            "  waybill trigger delete rush --yes"
        })
public final class TriggerCommand extends Noun {
    public TriggerCommand(Installation installation) {
        super(installation);
    }

    @Command(description = "Lists them, and how they fare.")
    void list() throws IOException {
        JsonArray triggers = get("/triggers").asJsonArray();
        print(
                triggers,
                new Table()
                        .fields("name", "queue")
                        .column("mode", trigger -> Words.plain(trigger, "mode"))
                        .column("state", trigger -> Words.plain(trigger, "state"))
                        .fields("handled", "failures")
                        .column(
                                "last error",
                                trigger -> Words.text(trigger, "lastError")
                                        .lines()
                                        .findFirst()
                                        .orElse(""))
                        .lines(triggers.getValuesAs(JsonObject.class)));
    }

    @Command(description = "Shows one, with its rules and its last error.")
    void show(@Parameters(paramLabel = "NAME") String name) throws IOException {
        describe(get(target("triggers", name, "")).asJsonObject());
    }

    @Command(description = "Creates or replaces one, which then acts as you.")
    void set(
            @Parameters(index = "0", paramLabel = "NAME") String name,
            @Parameters(
                            index = "1..*",
                            arity = "1..*",
                            paramLabel = "SETTING=VALUE",
                            description =
                                    "queue, mode (peek or receive), any conditions, and one of forward, handler and webhook. See docs/triggers.md.")
                    List<String> settings)
            throws IOException {
        JsonObject trigger =
                Views.of(Trigger.parse(name, SettingWords.pairs(settings))).asJsonObject();
        describe(call("PUT", target("triggers", name, ""), trigger).asJsonObject());
    }

    @Command(description = "Stops one, through restarts and redeployments too.")
    void disable(@Parameters(paramLabel = "NAME") String name) throws IOException {
        done(call("PUT", target("triggers", name, "/enabled"), Map.of("enabled", false)), name + " is disabled.");
    }

    @Command(description = "Undoes disable.")
    void enable(@Parameters(paramLabel = "NAME") String name) throws IOException {
        done(call("PUT", target("triggers", name, "/enabled"), Map.of("enabled", true)), name + " is enabled.");
    }

    @Command(description = "Deletes one. Its queue's messages stay.")
    void delete(@Parameters(paramLabel = "NAME") String name, @Mixin Consent consent) throws IOException {
        try (Door door = open()) {
            JsonObject trigger = door.get(target("triggers", name, "")).asJsonObject();
            String what = "the trigger %s on %s".formatted(trigger.getString("name"), trigger.getString("queue"));
            String outcome = consent.delete(this, door, target("triggers", name, ""), what, trigger.getString("name"));
            print(trigger, List.of(outcome));
        }
    }

    private void describe(JsonObject trigger) {
        Map<String, String> values = new LinkedHashMap<>();
        Stream.of("name", "queue", "owner").forEach(field -> values.put(field, Words.text(trigger, field)));
        Stream.of("mode", "concurrency", "state", "handled", "failures")
                .forEach(field -> values.put(field, Words.plain(trigger, field)));
        List<JsonObject> rules = Words.objects(trigger, "rules");
        for (int i = 0; i < rules.size(); i++) {
            values.put("rule " + (i + 1), rule(rules.get(i)));
        }
        values.put("last error", Words.time(trigger, "lastErrorAt"));
        List<String> lines = new ArrayList<>(Table.pairs(values));
        lines.addAll(Words.indented(Words.text(trigger, "lastError")));
        print(trigger, lines);
    }

    private static String rule(JsonObject rule) {
        String conditions = Words.objects(rule, "conditions").stream()
                .map(condition -> Words.plain(condition, "kind") + " \"" + Words.text(condition, "text") + "\"")
                .collect(Collectors.joining(" and "));
        return Words.plain(rule, "action") + " " + Words.text(rule, "target")
                + (conditions.isEmpty() ? "" : " if " + conditions);
    }
}
