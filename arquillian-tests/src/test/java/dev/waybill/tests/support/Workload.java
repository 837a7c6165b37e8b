package dev.waybill.tests.support;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Two changes for each of many members, from eight agents' desks at once, across the end of a server. */
public final class Workload {
    private static final int DESKS = 8;

    private final List<String> members;
    private final int changes;
    private final Map<String, String> accepted = new ConcurrentHashMap<>();
    private CompletableFuture<Void> submitting;
    private Set<String> inDoubtAtTheKill;

    private Workload(int firstMember, int count) {
        members = IntStream.range(firstMember, firstMember + count)
                .mapToObj(i -> "M" + i)
                .toList();
        changes = 2 * count;
    }

    /** Starts submitting, and returns when a quarter of the changes are accepted. */
    public static Workload startOn(Server server) {
        server.client("admin").setHostDelay(20);
        return startOn(List.of(server.client("agent1")), 1101, 100);
    }

    /** The same, with the members dealt out among several nodes. */
    public static Workload startOn(List<Client> nodes, int firstMember, int members) {
        Workload workload = new Workload(firstMember, members);
        workload.submitting = workload.submitTheRest(nodes);
        await().pollInterval(Duration.ofMillis(5))
                .atMost(Command.PATIENCE)
                .until(() -> workload.accepted.size() >= workload.changes / 4);
        return workload;
    }

    /**
     * Sends SIGKILL at the worst moment. A kill at random seldom meets one, so the server is frozen again and again until
     * its files show a transaction between its two commits.
     */
    public void killBetweenTwoCommits(Server server) throws Exception {
        try {
            server.signal("STOP");
            while (Snapshot.of(server).halfCommitted().isEmpty()) {
                assertThat(accepted)
                        .as("changes that were accepted before a moment was found")
                        .hasSizeLessThan(changes);
                server.signal("CONT");
                server.signal("STOP");
            }
        } finally {
            server.kill();
        }
        assertEndedPartway();
        Snapshot files = Snapshot.of(server);
        assertThat(files.halfCommitted()).isNotEmpty();
        inDoubtAtTheKill = branchesIn(files);
    }

    /** For a server that recovers while it serves. Until then a member's row stays locked, and their change is refused. */
    public void awaitRecoveryOn(Server server) {
        await("the server has finished what the kill left in doubt")
                .pollInterval(Duration.ofSeconds(2))
                .atMost(Command.PATIENCE)
                .untilAsserted(() -> {
                    server.signal("STOP");
                    try {
                        assertThat(branchesIn(Snapshot.of(server))).noneMatch(inDoubtAtTheKill::contains);
                    } finally {
                        server.signal("CONT");
                    }
                });
    }

    public void assertEndedPartway() {
        submitting.join();
        assertThat(accepted).hasSizeLessThan(changes);
    }

    public void assertFinishesOn(Server server) throws Exception {
        assertFinishesOn(List.of(server.client("agent1")));
        server.close();
        assertNothingInDoubt(server);
    }

    /** Submits what got no answer, as an agent would, and checks that all changes reach each host once and in order. */
    public void assertFinishesOn(List<Client> nodes) {
        Client agent = nodes.get(0);
        submitting.join();
        submitTheRest(nodes).join();
        assertThat(accepted).hasSize(changes);
        assertThat(accepted.values()).doesNotHaveDuplicates();
        accepted.values().forEach(reference -> agent.awaitStatus(reference, "COMPLETED"));
        accepted.forEach((street, reference) ->
                assertThat(agent.awaitNotice(reference).getString("letter")).contains("New address: " + street + ","));
        for (String member : members) {
            for (String host : Client.HOSTS) {
                assertThat(agent.applied(host, member))
                        .as("writes of the %s host to %s", host, member)
                        .containsExactly(accepted.get(street(member, 1)), accepted.get(street(member, 2)));
            }
        }
    }

    public static void assertNothingInDoubt(Server server) throws Exception {
        Snapshot files = Snapshot.of(server);
        assertThat(files.inWaybill()).as("in doubt in Waybill").isEmpty();
        assertThat(files.inDatabase()).as("in doubt in the database").isEmpty();
    }

    /** Waybill prepares first, so an undecided branch may be there alone. */
    private static Set<String> branchesIn(Snapshot files) {
        return Stream.concat(files.inWaybill().stream(), files.inDatabase().stream())
                .collect(Collectors.toSet());
    }

    private CompletableFuture<Void> submitTheRest(List<Client> nodes) {
        ExecutorService desks = Executors.newFixedThreadPool(DESKS);
        try {
            return CompletableFuture.allOf(members.stream()
                    .map(member -> CompletableFuture.runAsync(
                            () -> submitInOrder(nodes.get(members.indexOf(member) % nodes.size()), member), desks))
                    .toArray(CompletableFuture<?>[]::new));
        } finally {
            desks.shutdown();
        }
    }

    private void submitInOrder(Client agent, String member) {
        for (int move = 1; move <= 2; move++) {
            String street = street(member, move);
            if (!accepted.containsKey(street) && !submit(agent, member, street)) {
                return;
            }
        }
    }

    private boolean submit(Client agent, String member, String street) {
        try {
            String key = street.replace(' ', '-');
            Client.Reply reply =
                    agent.post("/api/address-changes", Client.move(member, street), "Idempotency-Key", key);
            if (reply.status() == 202) {
                accepted.put(street, reply.object().getString("reference"));
            }
            return reply.status() == 202;
        } catch (UncheckedIOException serverIsGone) {
            return false;
        }
    }

    private static String street(String member, int move) {
        return move + " " + member + " Street";
    }
}
