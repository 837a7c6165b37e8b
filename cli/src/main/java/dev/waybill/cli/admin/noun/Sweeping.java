package dev.waybill.cli.admin.noun;

import dev.waybill.cli.admin.door.Door;
import dev.waybill.cli.admin.terminal.CtrlC;
import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.cli.admin.terminal.Progress;
import dev.waybill.cli.admin.terminal.Words;
import dev.waybill.console.rest.Targets;
import jakarta.json.JsonObject;
import jakarta.json.JsonValue;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** Runs a replay, a move or a purge as the server's operations, and follows them to their end. */
public final class Sweeping {
    private static final long FIRST_PAUSE_MILLIS = 5;
    private static final long LONGEST_PAUSE_MILLIS = 250;

    @Mixin
    private Consent consent = new Consent();

    @Option(names = "--per-second", paramLabel = "N", description = "The most messages to change in a second.")
    private @Nullable Integer perSecond;

    /**
     * What to do.
     *
     * @param action the route's last word
     * @param place such as {@code from orders}
     * @param word what confirms it
     * @param fields those of the request, other than its filter
     */
    public record Work(String action, List<String> queues, String place, String word, Map<String, ?> fields) {}

    /**
     * Returns the exit code.
     *
     * @param answer makes the JSON of the operations, of which there is one for each queue
     */
    public int run(
            Noun command,
            Door door,
            Work work,
            Map<String, Object> filter,
            Function<List<JsonObject>, JsonValue> answer)
            throws IOException {
        Map<String, Object> chosen = new LinkedHashMap<>(filter);
        if (!consent.dryRun && !consent.given) {
            List<JsonObject> counted;
            try (var ctrlC = new CtrlC()) {
                counted = all(command, door, work, chosen, true, ctrlC);
                if (ctrlC.isPressed()) {
                    return Exit.INTERRUPTED.code;
                }
            }
            requireNoFailure(counted);
            // What arrives or dies while the question waits has not been counted, and so must stay.
            counted.stream().findFirst().ifPresent(first -> chosen.put("arrivedBy", first.getString("startedAt")));
            consent.require(
                    command,
                    "%s %s %s".formatted(work.action(), Words.count(sum(counted, "changed"), "message"), work.place()),
                    work.word());
        }
        try (var ctrlC = new CtrlC()) {
            List<JsonObject> ended = all(command, door, work, chosen, consent.dryRun, ctrlC);
            Map<String, Long> skipped = skipped(ended);
            command.print(answer.apply(ended), report(work, ended, skipped));
            requireNoFailure(ended);
            if (ctrlC.isPressed() || ended.stream().anyMatch(one -> isIn(one, "CANCELLED"))) {
                command.remark("It was cancelled before its end. The other messages are where they were.");
                return Exit.INTERRUPTED.code;
            }
            return skipped.isEmpty() || consent.dryRun ? ExitCode.OK : Exit.PARTLY_DONE.code;
        }
    }

    /** One purge that asks and prints nothing. Returns the operation once it has ended. */
    public static JsonObject purge(Door door, String queue, Map<String, ?> request, Progress progress)
            throws IOException {
        try (var ctrlC = new CtrlC()) {
            JsonValue begun = door.call("POST", Noun.queue(queue, "/purge"), Map.of(), request);
            JsonObject ended = follow(door, begun.asJsonObject(), progress, ctrlC);
            requireNoFailure(List.of(ended));
            if (ctrlC.isPressed() || isIn(ended, "CANCELLED")) {
                throw Exit.INTERRUPTED.because(
                        "It was cancelled before its end. The other messages are where they were");
            }
            return ended;
        }
    }

    public static JsonValue only(List<JsonObject> operations) {
        return operations.isEmpty() ? JsonValue.NULL : operations.get(0);
    }

    private List<JsonObject> all(
            Noun command, Door door, Work work, Map<String, Object> filter, boolean dryRun, CtrlC ctrlC)
            throws IOException {
        Map<String, Object> request = new LinkedHashMap<>(work.fields());
        request.put("filter", filter);
        request.put("dryRun", dryRun);
        if (perSecond != null && !dryRun) {
            request.put("perSecond", perSecond);
        }
        List<JsonObject> ended = new ArrayList<>();
        for (String queue : work.queues()) {
            if (!ctrlC.isPressed() && ended.stream().allMatch(one -> isIn(one, "DONE"))) {
                JsonValue begun = door.call("POST", Noun.queue(queue, "/" + work.action()), Map.of(), request);
                try (Progress progress = command.progress()) {
                    ended.add(follow(door, begun.asJsonObject(), progress, ctrlC));
                }
            }
        }
        return ended;
    }

    private static JsonObject follow(Door door, JsonObject begun, Progress progress, CtrlC ctrlC) throws IOException {
        String target = "/operations/" + Targets.encode(begun.getString("id"));
        JsonObject operation = begun;
        for (long pause = FIRST_PAUSE_MILLIS;
                isIn(operation, "RUNNING");
                pause = Math.min(LONGEST_PAUSE_MILLIS, 2 * pause)) {
            progress.show("Looked at %d of %d, %s %d. Ctrl-C cancels"
                    .formatted(
                            Words.number(operation, "examined"),
                            Words.number(operation, "total"),
                            operation.getBoolean("dryRun") ? "counted" : "changed",
                            Words.number(operation, "changed")));
            ctrlC.pause(pause);
            try {
                if (ctrlC.isPressed()) {
                    door.send("DELETE", target).json();
                }
                operation = door.get(target).asJsonObject();
            } catch (Exit.Failure lost) {
                throw lost.exit.because(lost.getMessage() + ". The work may be going on: see waybill operation list");
            }
        }
        return operation;
    }

    private List<String> report(Work work, List<JsonObject> ended, Map<String, Long> skipped) {
        String done = Character.toUpperCase(work.action().charAt(0))
                + work.action().substring(1).replaceFirst("e?$", "ed");
        List<String> lines = new ArrayList<>();
        lines.add("%s %s %s."
                .formatted(
                        consent.dryRun ? "Would " + work.action() : done,
                        Words.count(sum(ended, "changed"), "message"),
                        work.place()));
        skipped.forEach((why, count) -> lines.add((consent.dryRun ? "Would leave " : "Left ") + count + ": " + why));
        return lines;
    }

    private static Map<String, Long> skipped(List<JsonObject> operations) {
        Map<String, Long> counts = new TreeMap<>();
        for (JsonObject operation : operations) {
            JsonObject skipped = operation.getJsonObject("skipped");
            skipped.keySet().forEach(why -> counts.merge(why, Words.number(skipped, why), Long::sum));
        }
        return counts;
    }

    private static void requireNoFailure(List<JsonObject> operations) {
        for (JsonObject operation : operations) {
            if (isIn(operation, "FAILED")) {
                throw Exit.FAILED.because("It stopped before its end: " + Words.text(operation, "error"));
            }
        }
    }

    private static long sum(List<JsonObject> operations, String field) {
        return operations.stream().mapToLong(one -> Words.number(one, field)).sum();
    }

    private static boolean isIn(JsonObject operation, String state) {
        return operation.getString("state").equals(state);
    }
}
