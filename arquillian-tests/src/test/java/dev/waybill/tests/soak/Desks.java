package dev.waybill.tests.soak;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.tests.support.Client;
import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.Server;
import dev.waybill.tests.support.Workload;
import jakarta.json.JsonObject;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicLong;

/** Agents who move members, one change after another, and ask again with the same key whenever they get no answer. */
final class Desks {
    private static final int DESKS = 4;
    private static final int FIRST_MEMBER = 1101;
    private static final int MEMBERS = 100;
    private static final long RETRY_MILLIS = 500;

    /** Each member's references, in the order accepted. */
    private final Map<String, List<String>> accepted = new ConcurrentHashMap<>();

    final AtomicLong repeats = new AtomicLong();

    private final List<FutureTask<Void>> desks = new ArrayList<>();
    private final Client agent;
    private final int pauseMillis;
    private volatile boolean open = true;

    Desks(Client agent, int pauseMillis) {
        this.pauseMillis = pauseMillis;
        this.agent = agent;
        for (int desk = 0; desk < DESKS; desk++) {
            int own = desk;
            var task = new FutureTask<Void>(() -> work(own));
            desks.add(task);
            var thread = new Thread(task);
            thread.setDaemon(true);
            thread.start();
        }
    }

    long count() {
        return accepted.values().stream().mapToLong(List::size).sum();
    }

    void close() throws ExecutionException, InterruptedException {
        open = false;
        for (FutureTask<Void> desk : desks) {
            desk.get();
        }
    }

    /** Each change has reached each host once and in order, and nothing is left over. */
    void assertBalancedAndStop(Server server) throws Exception {
        Client admin = server.client("admin");
        accepted.forEach((member, references) -> {
            references.forEach(reference -> agent.awaitStatus(reference, "COMPLETED"));
            references.forEach(agent::awaitNotice);
            for (String host : Client.HOSTS) {
                assertThat(agent.applied(host, member))
                        .as("%s at %s", member, host)
                        .isEqualTo(references);
            }
        });
        await().atMost(Command.PATIENCE)
                .untilAsserted(() -> assertThat(admin.get("/waybill/api/queues")
                                .expect(200)
                                .array()
                                .getValuesAs(JsonObject.class))
                        .isNotEmpty()
                        .allSatisfy(queue -> assertThat(queue.getInt("depth"))
                                .as("%s", queue)
                                .isZero()));
        server.close();
        Workload.assertNothingInDoubt(server);
        assertThat(server.shell("waybill inspect").awaitSuccess()).startsWith("Sound");
    }

    private Void work(int desk) throws InterruptedException {
        for (int number = desk; open; number += DESKS) {
            String member = "M" + (FIRST_MEMBER + number % MEMBERS);
            String reference = submit(member, number);
            for (; reference == null; reference = submit(member, number)) {
                repeats.incrementAndGet();
                Thread.sleep(RETRY_MILLIS);
            }
            accepted.computeIfAbsent(member, none -> new CopyOnWriteArrayList<>())
                    .add(reference);
            Thread.sleep(pauseMillis);
        }
        return null;
    }

    private String submit(String member, int number) {
        try {
            Client.Reply reply = agent.post(
                    "/api/address-changes",
                    Client.move(member, number + " Long Street"),
                    "Idempotency-Key",
                    "move-" + number);
            // While the server starts, the application is not there yet.
            assertThat(reply.status()).as(reply.body()).isIn(202, 404, 500, 503);
            return reply.status() == 202 ? reply.object().getString("reference") : null;
        } catch (UncheckedIOException serverIsGone) {
            return null;
        }
    }
}
