package dev.waybill.jms.network;

import dev.waybill.api.QueueSettings;
import dev.waybill.api.network.Peer;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.api.io.TempDir;

/** Two nodes that call each other, for tests that keep to queues and users of their own. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class TwoNodesTestBase {
    TestNode laptop;
    TestNode central;

    @BeforeAll
    void startNodes(@TempDir Path folder) throws IOException {
        laptop = new TestNode("laptop", folder.resolve("laptop"));
        central = new TestNode("central", folder.resolve("central"));
        central.network().join(Peer.of(laptop.card()));
        laptop.network().join(Peer.of(central.card()));
    }

    @AfterAll
    void stopNodes() {
        laptop.close();
        central.close();
    }

    /** Opens a queue on central to the laptop, and returns what that sends to. */
    String open(String queue, QueueSettings settings) {
        central.opens(queue, settings, laptop);
        return queue + "@central";
    }

    String open(String queue) {
        return open(queue, QueueSettings.defaults());
    }
}
