package dev.waybill.cli.admin.network;

import dev.waybill.api.network.Network;
import dev.waybill.cli.admin.door.Door;
import dev.waybill.cli.admin.noun.Noun;
import dev.waybill.cli.admin.terminal.CtrlC;
import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.cli.admin.terminal.Table;
import dev.waybill.cli.admin.terminal.Words;
import dev.waybill.console.json.Views;
import dev.waybill.console.rest.Targets;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;

/** Follows one test message to a peer. It consumes no report. */
record HopReports(Door door, String peer, String id) {
    private static final long PAUSE_MILLIS = 100;

    /** Prints the hops, and fails unless the peer has taken the message in time. */
    void follow(Noun command, Duration patience) throws IOException {
        long start = System.nanoTime();
        List<JsonObject> hops;
        Optional<JsonObject> unanswered;
        try (var ctrlC = new CtrlC()) {
            do {
                ctrlC.pause(PAUSE_MILLIS);
                unanswered = unanswered();
                hops = hops();
            } while (!(isWhole(hops) && unanswered.isEmpty())
                    && !ctrlC.isPressed()
                    && Duration.ofNanos(System.nanoTime() - start).compareTo(patience) < 0);
        }
        // A node reports a parcel's arrival even if it does not trust the source.
        String error = unanswered.map(queue -> Words.text(queue, "lastError")).orElse("");
        boolean arrived = hasArrived(hops) && error.isEmpty();
        command.print(
                Views.object()
                        .add("id", id)
                        .add("arrived", arrived)
                        .add("hops", Views.of(hops))
                        .build(),
                hops.isEmpty()
                        ? List.of()
                        : new Table()
                                .fields("time")
                                .column("event", HopReports::event)
                                .lines(hops));
        if (!arrived) {
            throw Exit.TIMED_OUT.because("%s has not taken the test message yet%s"
                    .formatted(peer, error.isEmpty() ? ". See: waybill peer list" : ". " + error));
        }
        command.remark("The test message reached " + peer + ".");
    }

    /** The outgoing queue that tests share, while it holds any and the caller may see it. */
    private Optional<JsonObject> unanswered() throws IOException {
        return door.get("/outgoing").asJsonArray().getValuesAs(JsonObject.class).stream()
                .filter(queue -> Words.text(queue, "name").equalsIgnoreCase("system$@" + peer))
                .filter(queue -> Words.number(queue, "waiting") + Words.number(queue, "inTransit") > 0)
                .findFirst();
    }

    /** In the order of the route, since the nodes' clocks may differ. */
    private List<JsonObject> hops() throws IOException {
        List<JsonObject> hops = new ArrayList<>();
        Optional<String> next = Optional.of("/queues/" + Network.REPORT_QUEUE
                + "/messages?content=true&bodies=false&correlationId=" + Targets.encode(id));
        try {
            while (next.isPresent()) {
                Door.Answer page = door.send("GET", next.get());
                page.json()
                        .asJsonArray()
                        .forEach(report -> hops.add(hop(report.asJsonObject().getJsonObject("properties"))));
                next = page.target("Link");
            }
        } catch (Exit.Failure failure) {
            // The first report makes the queue.
            if (failure.exit != Exit.NOT_FOUND) {
                throw failure.exit.because(
                        "The test " + id + " was sent, but its reports cannot be read. " + failure.getMessage());
            }
        }
        hops.sort(Comparator.<JsonObject>comparingLong(hop -> Words.number(hop, "hop"))
                .thenComparing(HopReports::isArrival));
        return hops;
    }

    private boolean hasArrived(List<JsonObject> hops) {
        return hops.stream()
                .anyMatch(hop -> isArrival(hop) && Words.text(hop, "node").equalsIgnoreCase(peer));
    }

    /** Each link gives two reports, which may come in any order. */
    private boolean isWhole(List<JsonObject> hops) {
        return hasArrived(hops)
                && hops.size()
                        >= 2
                                * hops.stream()
                                        .mapToLong(hop -> Words.number(hop, "hop"))
                                        .max()
                                        .orElse(0);
    }

    private static JsonObject hop(JsonObject properties) {
        return Views.object()
                .add("hop", Words.number(properties, "hop"))
                .add("node", Words.text(properties, "node"))
                .add("nextHop", Words.text(properties, "nextHop"))
                .add(
                        "time",
                        Instant.ofEpochMilli(Words.number(properties, "time")).toString())
                .build();
    }

    private static boolean isArrival(JsonObject hop) {
        return Words.text(hop, "nextHop").isEmpty();
    }

    private static String event(JsonObject hop) {
        String node = Words.text(hop, "node");
        return isArrival(hop) ? "reached " + node : "left " + node + " for " + Words.text(hop, "nextHop");
    }
}
