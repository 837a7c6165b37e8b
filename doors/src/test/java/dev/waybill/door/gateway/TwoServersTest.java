package dev.waybill.door.gateway;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.waybill.api.admin.Right;
import dev.waybill.api.operate.DoorStatus;
import dev.waybill.door.Node;
import dev.waybill.store.postgres.testing.TestDatabase;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Two servers on one PostgreSQL, with the same gateway. */
class TwoServersTest {
    @TempDir
    Path folder;

    @Test
    void oneRunsARouteAndTheOtherShowsItAndTakesOver() throws Exception {
        var artemis = new Artemis(folder.resolve("artemis"), Node.freePort(), 3);
        artemis.start();
        Path file = Files.writeString(
                folder.resolve("partner.properties"),
                "jars = %s\nfactory = %s\nfactory.brokerURL = %s\nout = out -> TO"
                        .formatted(Artemis.jars(), Artemis.FACTORY, artemis.url()));
        List<String> texts = Node.numbered("m", 600);
        try (TestDatabase database = TestDatabase.fresh();
                Node first = server("first", database, file)) {
            first.queue("out", "app:gateway-partner", Right.RECEIVE);
            Node.eventually().until(() -> first.door().state() == DoorStatus.State.WORKING);
            try (Node second = server("second", database, file)) {
                Node.eventually()
                        .untilAsserted(
                                () -> assertThat(second.waybill().operator().doors())
                                        .extracting(DoorStatus::server, DoorStatus::state)
                                        .containsExactly(
                                                tuple("first", DoorStatus.State.WORKING),
                                                tuple("second", DoorStatus.State.STANDBY)));

                second.send("out", texts.subList(0, 300));
                Node.eventually().until(() -> artemis.depth("TO") > 0);
                first.stop();
                second.send("out", texts.subList(300, 600));

                second.awaitDepth("out", 0);
                Node.eventually()
                        .untilAsserted(() -> assertThat(artemis.texts("TO")).isEqualTo(texts));
            }
        } finally {
            artemis.stop();
        }
    }

    private Node server(String name, TestDatabase database, Path gateway) {
        return new Node(
                database::url,
                Map.of(
                        "waybill.node",
                        name,
                        "waybill.data",
                        folder.toString(),
                        "waybill.gateways",
                        gateway.toString()));
    }
}
