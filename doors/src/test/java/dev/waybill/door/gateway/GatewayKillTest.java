package dev.waybill.door.gateway;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.admin.Right;
import dev.waybill.door.Node;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Each side is a process of its own, and gets SIGKILL in turn while messages cross both ways. */
class GatewayKillTest {
    private static final int EACH_WAY = 10_000;
    private static final int KILLS = 6;

    @TempDir
    Path folder;

    /** The Waybill that is killed. It reports how many messages have crossed. */
    public static void main(String[] arguments) throws InterruptedException {
        var node = new Node(Path.of(arguments[0]), Map.of("waybill.gateways", arguments[1]));
        Child.reportUntilOrphaned(
                () -> EACH_WAY - node.waybill().depth("out") + node.waybill().depth("in"));
    }

    @Test
    void tenThousandCrossEachWayOnceWhileEachSideIsKilledInTurn() throws Exception {
        int port = Node.freePort();
        var artemis = new Artemis(folder.resolve("artemis"), port, -1);
        List<String> outbound = Node.numbered("out ", EACH_WAY);
        List<String> inbound = Node.numbered("in ", EACH_WAY);
        try (var node = new Node(folder, Map.of())) {
            node.queue("out", "app:gateway-partner", Right.RECEIVE);
            node.queue("in", "app:gateway-partner", Right.SEND);
            node.send("out", outbound);
        }
        Path file = Files.writeString(
                folder.resolve("partner.properties"),
                "jars = %s\nfactory = %s\nfactory.brokerURL = %s\nout = out -> TO\nin = FROM -> in"
                        .formatted(Artemis.jars(), Artemis.FACTORY, artemis.url()));

        try (var broker = new Child(folder.resolve("artemis.log"), Artemis.class, folder + "/artemis", "" + port)) {
            artemis.send("FROM", inbound);
            try (var waybill =
                    new Child(folder.resolve("waybill.log"), getClass(), folder.toString(), file.toString())) {
                for (int kill = 1; kill <= KILLS; kill++) {
                    long enough = waybill.number() + 2 * EACH_WAY / (KILLS + 4);
                    Node.eventually().until(() -> waybill.number() >= enough);
                    assertThat(waybill.number()).as("crossed at kill " + kill).isLessThan(2 * EACH_WAY);
                    (kill % 2 == 0 ? broker : waybill).killAndRestart();
                }
                Node.eventually().until(() -> waybill.number() >= 2 * EACH_WAY);
            }
            try (var node = new Node(folder, Map.of("waybill.gateways", file.toString()))) {
                // Whatever would come twice comes before these.
                node.send("out", "last");
                artemis.send("FROM", List.of("last"));
                Node.eventually()
                        .until(() -> node.door().sent() > 0 && node.door().received() > 0);
                List<String> there = Node.eventually().until(() -> artemis.texts("TO"), all -> all.contains("last"));
                List<String> here = Node.eventually().until(() -> node.texts("in"), all -> all.contains("last"));

                assertThat(there.subList(0, there.size() - 1)).isEqualTo(outbound);
                assertThat(here.subList(0, here.size() - 1)).isEqualTo(inbound);
                assertThat(artemis.texts("FROM")).isEmpty();
            }
        }
    }
}
