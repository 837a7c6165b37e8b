package dev.waybill.jms.network;

import static dev.waybill.jms.network.Outcomes.assertRefused;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** It sets a system property, so it runs alone. */
@Tag("slow")
class NodeQuotaTest extends NetworkTestBase {
    @Test
    void aMessageAboveTheNodesQuotaIsRefusedAndBlocksNothing() throws IOException {
        TestNode laptop = node("laptop");
        System.setProperty("waybill.max.bytes", "100000");
        TestNode central;
        try {
            central = node("central");
        } finally {
            System.clearProperty("waybill.max.bytes");
        }
        laptop.calls(central);
        central.opens("orders", laptop);

        laptop.send("orders@central", "x".repeat(100_000), "fits");

        assertThat(central.awaitTexts("orders", 1)).containsExactly("fits");
        assertRefused(laptop, "orders@central", "quota of the node");
    }
}
