package dev.waybill.cli.admin.destination;

import dev.waybill.cli.Installation;
import dev.waybill.cli.admin.door.Door;
import dev.waybill.cli.admin.door.Pages;
import dev.waybill.cli.admin.noun.Consent;
import dev.waybill.cli.admin.noun.Noun;
import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.cli.admin.terminal.SettingWords;
import dev.waybill.cli.admin.terminal.Table;
import dev.waybill.cli.admin.terminal.Words;
import dev.waybill.console.json.Views;
import dev.waybill.console.rest.Targets;
import dev.waybill.security.Names;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** The verbs that queues and topics share. */
@Command
abstract class DestinationCommand extends Noun {
    private static final String SETTING =
            "Such as maxAttempts=5, firstRetryDelay=30s or maxBytes=2GB. show lists them.";

    private final boolean topic;

    DestinationCommand(Installation installation, boolean topic) {
        super(installation);
        this.topic = topic;
    }

    @Command(description = "Lists those that you may browse.")
    void list(
            @Parameters(arity = "0..1", paramLabel = "TEXT", description = "Part of a name or a label.") @Nullable
                    String text,
            @Option(names = "--attention", description = "Only those that need it, worst first.") boolean attention,
            @Option(
                            names = "--kind",
                            paramLabel = "KIND",
                            description = "queue, topic, subscriber, journal, system or outgoing.")
                    @Nullable
                    String kind,
            @Option(names = "--sort", paramLabel = "name|depth|age|attention") @Nullable String sort,
            @Option(names = "--limit", paramLabel = "N", description = "The most to list. By default all.") @Nullable
                    Integer most)
            throws IOException {
        int limit = Objects.requireNonNullElse(most, Integer.MAX_VALUE);
        String target = "/status/queues?sort="
                + Targets.encode(Objects.requireNonNullElse(sort, attention ? "attention" : "name"))
                + Pages.size(limit)
                + parameter("q", text)
                + parameter("kind", kind == null && topic ? "topic,subscriber" : kind)
                + parameter("attention", attention ? true : null);
        try (Door door = open()) {
            Pages queues = Pages.first(limit, door, target, progress());
            print(queues.json(), QueueViews.table(queues.items()));
            remarkIfMore(queues);
        }
    }

    @Command(description = "Shows its figures and its settings.")
    void show(@Parameters(paramLabel = "NAME") String name) throws IOException {
        try (Door door = open(name)) {
            JsonObject queue = door.get(queue(name, "")).asJsonObject();
            Optional<JsonObject> status = statusOf(door, queue);
            List<String> lines = new ArrayList<>();
            status.ifPresent(figures -> {
                lines.addAll(QueueViews.figures(figures));
                lines.addAll(QueueViews.findings(figures));
                lines.add("");
            });
            Map<String, String> values = new LinkedHashMap<>();
            Stream.of("name", "owner", "formatName").forEach(field -> values.put(field, Words.text(queue, field)));
            values.put("your rights", Words.text(queue, "rights"));
            SettingWords.of(queue).forEach((setting, value) -> values.put(setting, value.isEmpty() ? "-" : value));
            lines.addAll(Table.pairs(values));
            Map<String, JsonValue> answer = new LinkedHashMap<>(queue);
            answer.put("status", Views.of(status.orElse(null)));
            print(Views.of(answer), lines);
        }
    }

    @Command(description = "Makes one. Fails if the name is taken.")
    void create(
            @Parameters(index = "0", paramLabel = "NAME") String name,
            @Parameters(index = "1..*", arity = "0..*", paramLabel = "SETTING=VALUE", description = SETTING) @Nullable
                    List<String> settings)
            throws IOException {
        Map<String, JsonValue> fields = SettingWords.toFields(settings);
        fields.put("topic", Views.of(topic));
        try (Door door = open()) {
            done(door.call("PUT", queue(name, ""), Map.of("If-None-Match", "*"), fields), "Created " + name + ".");
        }
    }

    @Command(description = "Changes the settings that are named, and no others.")
    void set(
            @Parameters(index = "0", paramLabel = "NAME") String name,
            @Parameters(index = "1..*", arity = "1..*", paramLabel = "SETTING=VALUE", description = SETTING)
                    List<String> settings,
            @Option(names = "--dry-run", description = "Shows what would change.") boolean dryRun)
            throws IOException {
        Map<String, JsonValue> changes = SettingWords.toFields(settings);
        try (Door door = open(name)) {
            JsonObject before = door.get(queue(name, "")).asJsonObject();
            Map<String, JsonValue> after = new LinkedHashMap<>(before);
            after.putAll(
                    dryRun
                            ? changes
                            : door.call("PATCH", queue(name, ""), Map.of(), changes)
                                    .asJsonObject());
            Map<String, String> old = SettingWords.of(before);
            Map<String, String> differences = new LinkedHashMap<>();
            SettingWords.of(after).forEach((setting, value) -> {
                if (!value.equals(old.get(setting))) {
                    differences.put(setting, (old.get(setting) + " -> " + value).strip());
                }
            });
            print(Views.of(after), Table.pairs(differences));
            if (dryRun || differences.isEmpty()) {
                remark("Nothing was changed.");
            }
        }
    }

    @Command(description = "Deletes it, with its messages, subscribers, journal and history.")
    void delete(@Parameters(paramLabel = "NAME") String name, @Mixin Consent consent) throws IOException {
        try (Door door = open(name)) {
            JsonObject queue = door.get(queue(name, "")).asJsonObject();
            String plain = queue.getString("name");
            requireOwnKind(queue);
            long depth = Words.number(statusOf(door, queue).orElse(queue), "depth");
            String what = "the %s %s with its %s%s"
                    .formatted(
                            topic ? "topic" : "queue",
                            plain,
                            Words.count(depth, "message"),
                            queue.getBoolean("journal") ? " and its journal" : "");
            String outcome = consent.delete(this, door, queue(plain, ""), what, plain);
            print(
                    Views.of(Map.of("name", plain, "messages", BigDecimal.valueOf(depth), "dryRun", consent.dryRun)),
                    List.of(outcome));
        }
    }

    @Command(description = "Stops its deliveries, through restarts too. Sends go on.")
    void pause(
            @Parameters(paramLabel = "NAME") String name,
            @Option(
                            names = "--what",
                            paramLabel = "receive|send|both",
                            defaultValue = "receive",
                            description = "What to stop (receive).")
                    String what)
            throws IOException {
        turn(name, "/pause", what);
    }

    @Command(description = "Undoes pause.")
    void resume(
            @Parameters(paramLabel = "NAME") String name,
            @Option(
                            names = "--what",
                            paramLabel = "receive|send|both",
                            defaultValue = "receive",
                            description = "What to start (receive).")
                    String what)
            throws IOException {
        turn(name, "/resume", what);
    }

    /** Queues and topics share their names, and the noun says which was meant to go. */
    private void requireOwnKind(JsonObject queue) {
        String name = queue.getString("name");
        if (name.contains(";")) {
            throw Exit.USAGE.because(
                    "'" + name + "' cannot be deleted as a queue or a topic. To empty it: waybill queue purge "
                            + Names.shellWord(name));
        } else if (queue.getBoolean("topic") != topic) {
            throw Exit.USAGE.because("'" + name + (topic ? "' is a queue, not a topic" : "' is a topic, not a queue")
                    + ". Nothing was deleted");
        }
    }

    private void turn(String name, String verb, String what) throws IOException {
        try (Door door = open(name)) {
            JsonObject queue = door.call("POST", queue(name, verb), Map.of(), Map.of("what", what))
                    .asJsonObject();
            String paused = QueueViews.paused(queue);
            done(
                    queue,
                    queue.getString("name") + (paused.isEmpty() ? " is running." : " is paused for " + paused + "."));
        }
    }

    /** Empty for a caller who may not browse it. */
    private static Optional<JsonObject> statusOf(Door door, JsonObject queue) throws IOException {
        return queue.getJsonArray("rights").contains(Views.of("browse"))
                ? Optional.of(
                        door.get(queue(queue.getString("name"), "/status")).asJsonObject())
                : Optional.empty();
    }
}
