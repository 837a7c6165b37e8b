package dev.waybill.cli.admin.message;

import dev.waybill.api.Waybill;
import dev.waybill.cli.Installation;
import dev.waybill.cli.admin.door.Door;
import dev.waybill.cli.admin.door.Pages;
import dev.waybill.cli.admin.noun.Filter;
import dev.waybill.cli.admin.noun.Noun;
import dev.waybill.cli.admin.noun.Sweeping;
import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.cli.admin.terminal.Table;
import dev.waybill.cli.admin.terminal.Words;
import dev.waybill.console.json.Views;
import dev.waybill.security.Names;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.math.BigDecimal;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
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

@Command(
        name = "dead-letter",
        description = "Shows why messages failed, and sends them back. It finds the dead-letter queues itself.",
        footerHeading = Noun.EXAMPLES,
        footer = {
            "  waybill dead-letter list",
            "  waybill dead-letter show orders",
            "  waybill dead-letter replay orders --dry-run",
            "  waybill dead-letter replay orders --reason attempts-exhausted --per-second 20",
            "  waybill dead-letter purge orders --until 30d"
        })
public final class DeadLetterCommand extends Noun {
    public DeadLetterCommand(Installation installation) {
        super(installation);
    }

    /** Where the letters died, and where they are. */
    static final class Place {
        @Parameters(
                arity = "0..1",
                paramLabel = "ORIGIN",
                description = "The queue or topic where they died. By default any.")
        private @Nullable String origin;

        @Option(names = "--in", paramLabel = "QUEUE", description = "The one dead-letter queue to look in.")
        private @Nullable String holder;

        private String[] typed() {
            return Stream.of(origin, holder).filter(Objects::nonNull).toArray(String[]::new);
        }
    }

    @Command(description = "Counts them by where and why they died.")
    void list(@Mixin Place place) throws IOException {
        Map<List<String>, JsonObject> groups = new LinkedHashMap<>();
        try (Door door = open(place.typed())) {
            Map<String, Object> chosen = narrowed(door, place, Map.of());
            Object origin = chosen.get("origin");
            for (String holder : holders(door, place, chosen)) {
                for (JsonObject group : Pages.all(door, queue(holder, "/dead-letters"), progress())) {
                    if (origin == null || origin.equals(group.getString("origin"))) {
                        groups.merge(
                                List.of(
                                        holder,
                                        group.getString("origin"),
                                        group.getString("reason"),
                                        group.getString("cause")),
                                heldIn(holder, group),
                                DeadLetterCommand::sum);
                    }
                }
            }
        }
        List<JsonObject> largestFirst = groups.values().stream()
                .sorted(Comparator.comparingLong(group -> -Words.number(group, "count")))
                .toList();
        print(
                Views.of(largestFirst),
                new Table()
                        .fields("count", "origin")
                        .column("reason", group -> Words.plain(group, "reason").replace(' ', '-'))
                        .column("last", group -> Words.age(group, "lastAt") + " ago")
                        .column("died again", group -> Words.text(group, "replayedBefore"))
                        .column("in", group -> group.getString("queue"))
                        .fields("cause")
                        .lines(largestFirst));
    }

    @Command(description = "Shows the first that match, each with its exception and its body.")
    void show(
            @Mixin Place place,
            @Mixin Filter filter,
            @Option(names = "--limit", paramLabel = "N", defaultValue = "1", description = "The most to show (1).")
                    int limit)
            throws IOException {
        List<JsonObject> letters = new ArrayList<>();
        boolean more = false;
        try (Door door = open(place.typed())) {
            Map<String, Object> chosen = narrowed(door, place, filter.fields());
            String query = "&all=true" + Pages.size(limit) + Filter.query(chosen);
            for (String holder : holders(door, place, chosen)) {
                Pages page = Pages.first(limit, door, queue(holder, "/messages") + query, progress());
                page.items().stream()
                        .filter(message -> Words.object(message, "deadLetter").isPresent())
                        .forEach(letter -> letters.add(heldIn(holder, letter)));
                more |= page.more();
            }
        }
        var shown = new Pages(letters.subList(0, Math.min(limit, letters.size())), more || letters.size() > limit);
        List<String> lines = new ArrayList<>();
        for (JsonObject letter : shown.items()) {
            lines.addAll(lines.isEmpty() ? List.of() : List.of("", "-".repeat(40), ""));
            lines.addAll(MessageViews.details(letter));
        }
        print(shown.json(), lines);
        if (letters.isEmpty()) {
            remark("No dead letter matches.");
        }
        remarkIfMore(shown);
    }

    @Command(description = "Sends them back to where they died, in order, with fresh attempts and no expiry.")
    int replay(@Mixin Place place, @Mixin Filter filter, @Mixin Sweeping sweeping) throws IOException {
        try (Door door = open(place.typed())) {
            Map<String, Object> chosen = narrowed(door, place, filter.fields());
            String back = "to " + chosen.getOrDefault("origin", "where they died");
            var work = new Sweeping.Work("replay", holders(door, place, chosen), back, "yes", Map.of());
            return sweeping.run(this, door, work, chosen, Views::of);
        }
    }

    @Command(description = "Deletes those of one origin for good.")
    int purge(@Mixin Place place, @Mixin Filter filter, @Mixin Sweeping sweeping) throws IOException {
        try (Door door = open(place.typed())) {
            Map<String, Object> chosen = narrowed(door, place, filter.fields());
            // A queue can hold live messages beside dead letters, and only this part of a filter tells them apart.
            if (!(chosen.get("origin") instanceof String origin)) {
                throw Exit.USAGE.because("Name the queue or topic where they died");
            }
            var work = new Sweeping.Work(
                    "purge", holders(door, place, chosen), "that died in " + origin, origin, Map.of());
            return sweeping.run(this, door, work, chosen, Views::of);
        }
    }

    /** Looks the origin up, so that a mistyped one is an error and does not just match nothing. */
    private static Map<String, Object> narrowed(Door door, Place place, Map<String, Object> filter) throws IOException {
        Map<String, Object> chosen = new LinkedHashMap<>(filter);
        if (place.origin == null) {
            return chosen;
        }
        String origin = door.get(queue(place.origin, "")).asJsonObject().getString("name");
        if (origin.startsWith("system$")) {
            throw Exit.USAGE.because(
                    "Name the queue or topic where they died. To look in this one: --in " + Names.shellWord(origin));
        } else if (origin.contains(";")) {
            throw Exit.USAGE.because(
                    "Dead letters go by their queue or topic. Name " + Names.shellWord(origin.replaceFirst(";.*", "")));
        } else if (chosen.put("origin", origin) != null) {
            throw Exit.USAGE.because("Give ORIGIN or --origin, not both");
        }
        return chosen;
    }

    /** The queues that hold dead letters which the caller can see. */
    private List<String> holders(Door door, Place place, Map<String, Object> filter) throws IOException {
        if (place.holder != null) {
            return List.of(place.holder);
        }
        List<JsonObject> queues =
                Pages.all(door, "/status/queues?attention=true" + Pages.size(Pages.LARGEST), progress());
        List<String> holders = queues.stream()
                .filter(queue -> Words.number(queue, "deadHere") > 0)
                .map(queue -> queue.getString("name"))
                .toList();
        Object wanted = filter.get("origin");
        Optional<String> origin = queues.stream()
                .filter(queue -> Words.number(queue, "dead") > 0)
                .map(queue -> queue.getString("destination"))
                .filter(name -> wanted == null ? holders.isEmpty() : wanted.equals(name))
                .findFirst();
        if (origin.isPresent()) {
            requireSightOfLetters(door, origin.get(), holders);
        }
        return holders;
    }

    /** Has the server name the missing right, or letters in a queue that the caller may not browse would pass for none. */
    private static void requireSightOfLetters(Door door, String origin, List<String> holders) throws IOException {
        JsonObject settings = door.get(queue(origin, "")).asJsonObject();
        String named = settings.getString("deadLetterQueue");
        String holder = settings.getBoolean("transactional") && named.equals(Waybill.DEAD_LETTER_QUEUE)
                ? Waybill.TRANSACTIONAL_DEAD_LETTER_QUEUE
                : named;
        if (!holders.contains(holder)) {
            var unused = door.get(queue(holder, "/status"));
        }
    }

    private static JsonObject heldIn(String holder, JsonObject item) {
        Map<String, JsonValue> fields = new LinkedHashMap<>(item);
        fields.put("queue", Views.of(holder));
        return Views.of(fields).asJsonObject();
    }

    private static JsonObject sum(JsonObject first, JsonObject second) {
        Map<String, Object> both = new LinkedHashMap<>(first);
        for (String field : List.of("count", "replayedBefore")) {
            both.put(field, BigDecimal.valueOf(Words.number(first, field) + Words.number(second, field)));
        }
        List<Instant> times = Stream.of(first, second)
                .flatMap(group -> Stream.of(group.getString("firstAt"), group.getString("lastAt")))
                .map(Instant::parse)
                .toList();
        both.put("firstAt", Collections.min(times));
        both.put("lastAt", Collections.max(times));
        return Views.of(both).asJsonObject();
    }
}
