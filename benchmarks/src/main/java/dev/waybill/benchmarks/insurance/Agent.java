package dev.waybill.benchmarks.insurance;

import dev.waybill.benchmarks.Samples;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;

/** Changes the addresses of its own members in turn. A member has one change at a time, since a second would supersede it. */
final class Agent {
    private static final String CHANGES = "/api/address-changes";
    private static final long PATIENCE_NANOS = TimeUnit.MINUTES.toNanos(1);
    private static final long BUSY_POLL_MILLIS = 100;
    private static final long IDLE_POLL_MILLIS = 2;

    private final Caller caller;
    private final List<String> members;
    private int submitted;

    private record Change(String reference, String street) {}

    Agent(Caller caller, List<String> members) {
        this.caller = caller;
        this.members = members;
    }

    /** Submits until the deadline, and returns how many changes it made when all have their letters. */
    int workUntil(long deadline) throws IOException, InterruptedException {
        int before = submitted;
        Queue<Change> open = new ArrayDeque<>();
        while (System.nanoTime() - deadline < 0) {
            if (open.size() == members.size()) {
                await(open.remove(), BUSY_POLL_MILLIS, Agent::hasLetter);
            }
            open.add(submit());
        }
        for (Change change : open) {
            await(change, BUSY_POLL_MILLIS, Agent::hasLetter);
        }
        return submitted - before;
    }

    void timeOne(Samples accepted, Samples completed) throws IOException, InterruptedException {
        long start = System.nanoTime();
        Change change = submit();
        accepted.addMillisSince(start);
        await(change, IDLE_POLL_MILLIS, any -> true);
        completed.addMillisSince(start);
        await(change, IDLE_POLL_MILLIS, Agent::hasLetter);
    }

    private Change submit() throws IOException {
        String member = members.get(submitted % members.size());
        submitted++;
        String street = submitted + " Main St";
        JsonObject accepted = caller.send(
                "POST", CHANGES, Map.of("Idempotency-Key", UUID.randomUUID().toString()), """
                {"memberId":"%s","street":"%s","city":"Reno","state":"NV","zip":"89501"}""".formatted(
                                member, street));
        return new Change(accepted.getString("reference"), street);
    }

    /** Waits until the change is completed and meets the condition. */
    private void await(Change change, long pollMillis, Predicate<JsonObject> condition)
            throws IOException, InterruptedException {
        long start = System.nanoTime();
        while (true) {
            JsonObject shown = caller.get(CHANGES + "/" + change.reference()).asJsonObject();
            if (!shown.getString("status").equals("PENDING")) {
                requireCompleted(change, shown);
                if (condition.test(shown)) {
                    return;
                }
            }
            if (System.nanoTime() - start > PATIENCE_NANOS) {
                throw new IllegalStateException("A change did not finish: " + shown);
            }
            Thread.sleep(pollMillis);
        }
    }

    private static void requireCompleted(Change change, JsonObject shown) {
        boolean bothHoldIt = List.of("health", "retirement").stream()
                .map(host -> shown.getJsonObject("hosts").getJsonObject(host).getJsonObject("holds"))
                .allMatch(holds -> holds.getString("street").equals(change.street()));
        if (!shown.getString("status").equals("COMPLETED") || !bothHoldIt) {
            throw new IllegalStateException("A change did not complete at both hosts: " + shown);
        }
    }

    private static boolean hasLetter(JsonObject change) {
        return change.containsKey("noticeWrittenAt");
    }
}
