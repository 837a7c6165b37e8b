package dev.waybill.cli.admin.destination;

import dev.waybill.cli.Installation;
import dev.waybill.cli.admin.door.Door;
import dev.waybill.cli.admin.noun.Consent;
import dev.waybill.cli.admin.noun.Noun;
import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.cli.admin.terminal.Words;
import dev.waybill.console.json.Views;
import dev.waybill.console.rest.Targets;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "subscriber",
        description = "Manages a topic's subscribers. Each is read as the queue 'TOPIC;subscriber;NAME'.",
        footerHeading = Noun.EXAMPLES,
        footer = {
            "  waybill subscriber list prices",
            "  waybill subscriber set prices eu --rule \"region = 'EU'\" --owner app:shop",
            "  waybill subscriber set prices branch --to prices@branch",
            "  waybill subscriber delete prices eu --yes"
        })
public final class SubscriberCommand extends Noun {
    public SubscriberCommand(Installation installation) {
        super(installation);
    }

    @Command(description = "Lists them, with their backlogs, rules and targets, and what holds one up.")
    void list(@Parameters(paramLabel = "TOPIC") String topic) throws IOException {
        try (Door door = open(topic)) {
            table(door.get(queue(topic, "/subscribers")), "name", "owner", "depth", "rule", "target", "lastError");
        }
    }

    @Command(description = "Adds one, or changes what is given of its rule, owner and target. Its backlog stays.")
    void set(
            @Parameters(index = "0", paramLabel = "TOPIC") String topic,
            @Parameters(index = "1", paramLabel = "NAME") String name,
            @Option(
                            names = "--rule",
                            paramLabel = "SQL",
                            description = "A JMS selector. A new subscriber without one gets every message.")
                    @Nullable
                    String rule,
            @Option(names = "--no-rule", description = "Takes its rule away.") boolean noRule,
            @Option(
                            names = "--owner",
                            paramLabel = "PRINCIPAL",
                            description = "Who reads it. For a new one, by default you.")
                    @Nullable
                    String owner,
            @Option(
                            names = "--to",
                            paramLabel = "TARGET",
                            description =
                                    "A queue or topic, such as orders@central, to move its messages on to, as its owner.")
                    @Nullable
                    String target,
            @Option(names = "--no-target", description = "Takes its target away.") boolean noTarget)
            throws IOException {
        if (rule != null && (noRule || rule.isBlank())) {
            throw Exit.USAGE.because("Give --rule with a selector, or --no-rule for every message");
        }
        if (target != null && (noTarget || target.isBlank())) {
            throw Exit.USAGE.because("Give --to with a queue or a topic, or --no-target for none");
        }
        try (Door door = open(topic)) {
            String chosen = rule != null || noRule ? rule : ruleOf(door, topic, name);
            Map<String, JsonValue> fields = Map.of(
                    "rule", Views.of(chosen), "owner", Views.of(owner), "target", Views.of(noTarget ? "" : target));
            done(door.call("PUT", subscriber(topic, name), Map.of(), fields), name + " subscribes to " + topic + ".");
        }
    }

    @Command(description = "Deletes one with its backlog.")
    void delete(
            @Parameters(index = "0", paramLabel = "TOPIC") String topic,
            @Parameters(index = "1", paramLabel = "NAME") String name,
            @Mixin Consent consent)
            throws IOException {
        try (Door door = open(topic)) {
            long depth = Words.number(
                    door.get(queue(topic + ";subscriber;" + name, "")).asJsonObject(), "depth");
            String what = "the subscriber %s of %s with its %s".formatted(name, topic, Words.count(depth, "message"));
            String outcome = consent.delete(this, door, subscriber(topic, name), what, name.strip());
            print(
                    Views.of(Map.of("name", name, "messages", BigDecimal.valueOf(depth), "dryRun", consent.dryRun)),
                    List.of(outcome));
        }
    }

    /** Empty if it has none, or does not exist. */
    private static String ruleOf(Door door, String topic, String name) throws IOException {
        return door.get(queue(topic, "/subscribers")).asJsonArray().getValuesAs(JsonObject.class).stream()
                .filter(one -> one.getString("name").equals(name.strip()))
                .map(one -> Words.text(one, "rule"))
                .findFirst()
                .orElse("");
    }

    private static String subscriber(String topic, String name) {
        return queue(topic, "/subscribers/" + Targets.SEE_QUERY) + parameter("subscriber", name);
    }
}
