package dev.waybill.adapter.core;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.trigger.Rule;
import dev.waybill.api.trigger.Trigger;
import dev.waybill.api.trigger.TriggerStatus;
import dev.waybill.api.trigger.TriggerStatus.State;
import jakarta.jms.JMSContext;
import jakarta.resource.ResourceException;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The server's own configuration comes before any trigger runs. */
class TriggerStartTest extends AdapterTestBase {
    private static final Map<String, String> SHOP = Map.of(
            "waybill.trigger.sort.queue", "orders",
            "waybill.trigger.sort.mode", "receive",
            "waybill.trigger.sort.forward", "eu");

    @ParameterizedTest
    @ValueSource(strings = {"waybill.trigger.sort.enabled", "WAYBILL_TRIGGER_SORT_ENABLED"})
    void theServerSwitchesAnApplicationsTriggerOffBeforeItCanRun(String key) throws ResourceException {
        Map<String, String> off = Map.of(key, "false");
        start();
        adapter.declareForServer(off);
        adapter.declare("shop", SHOP, off);
        assertThat(status().state()).isEqualTo(State.DISABLED);
        waybill().triggers().setEnabled("sort", true);
        adapter.stop();

        start();
        assertThat(status().lastError()).as("a copy that only recovers").contains("do not run");
        adapter.declareForServer(off);
        adapter.startWork();

        assertThat(status().state()).isEqualTo(State.DISABLED);
        assertThat(status().owner()).isEqualTo("app:shop");
        assertThatThrownBy(() -> adapter.declareForServer(Map.of(key, "flase")))
                .hasMessageContainingAll(key, "true or false");
    }

    @Test
    void aVariableOverridesTheQueueOfAnApplicationsTrigger() throws ResourceException {
        Map<String, String> other = Map.of("WAYBILL_TRIGGER_SORT_QUEUE", "trial");
        start();
        adapter.declareForServer(other);

        adapter.declare("shop", SHOP, other);

        assertThat(status().trigger().queue()).isEqualTo("trial");
    }

    @Test
    void variablesAloneMakeATriggerOfTheServers() throws ResourceException {
        start();
        adapter.declareForServer(Map.of(
                "WAYBILL_TRIGGER_SORT_EU_QUEUE", "orders",
                "WAYBILL_TRIGGER_SORT_EU_MODE", "receive",
                "WAYBILL_TRIGGER_SORT_EU_FORWARD", "eu"));
        adapter.startWork();

        assertThat(status().trigger())
                .isEqualTo(Trigger.receiving("sort-eu", "orders", Rule.forward("eu"))
                        .withEnabled(true));
        try (JMSContext jms = context()) {
            jms.createProducer().send(jms.createQueue("orders"), "one");
            assertThat(jms.createConsumer(jms.createQueue("eu")).receiveBody(String.class))
                    .isEqualTo("one");
        }
    }

    private TriggerStatus status() {
        return waybill().triggers().list().get(0);
    }
}
