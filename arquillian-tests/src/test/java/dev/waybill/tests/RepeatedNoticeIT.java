package dev.waybill.tests;

import static dev.waybill.tests.support.Client.move;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Waybill;
import dev.waybill.jms.WaybillConnectionFactory;
import dev.waybill.tests.support.Client;
import dev.waybill.tests.support.WaybillServe;
import jakarta.jms.JMSContext;
import jakarta.json.JsonObject;
import java.util.List;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A crash between a notice's commit and its ack delivers the request again. */
@Tag("slow")
class RepeatedNoticeIT {
    private static final String QUEUE = "insurance.notices";

    @AutoClose
    private final WaybillServe server = WaybillServe.with("--demo");

    @Test
    void aRepeatedRequestLeavesTheLetterAsItWasAndOneForNoChangeIsDropped() {
        server.start();
        Client agent = server.client("agent1");
        agent.setHostDelay(0);
        String reference = agent.submit(move("M1001", "1 Main St"));
        JsonObject first = agent.awaitNotice(reference);
        server.close();

        try (var store = open(server);
                JMSContext jms = store.createContext()) {
            for (String asked : List.of(reference, "GONE-GONE")) {
                String request = "{\"format\":1,\"memberId\":\"M1001\",\"reference\":\"" + asked + "\"}";
                jms.createProducer().send(jms.createQueue(QUEUE), request);
            }
        }
        server.start();
        server.command().awaitOutput("A notice was asked for a change that the database does not have");
        assertThat(agent.awaitNotice(reference)).isEqualTo(first);

        server.close();
        try (var store = open(server)) {
            assertThat(Waybill.of(store).depth(QUEUE)).isZero();
        }
    }

    private static WaybillConnectionFactory open(WaybillServe stopped) {
        return new WaybillConnectionFactory("waybill:file:" + stopped.data().resolve("store"));
    }
}
