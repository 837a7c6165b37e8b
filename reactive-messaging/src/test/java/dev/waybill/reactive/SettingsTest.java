package dev.waybill.reactive;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.reactive.OutgoingTest.Loop;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest extends ChannelsTestBase {
    private static final String CONNECTORS = IN + "connector=waybill\n" + OUT + "connector=waybill";

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            incoming.in.selecter=a > 1              | incoming.in.selecter is unknown
            incoming.in.priority=3                  | incoming.in.priority is unknown
            incoming.in.Enabled=false               | incoming.in.Enabled is unknown
            connector.waybill.priorty=3             | connector.waybill.priorty is unknown
            incoming.in.max-in-flight=0             | incoming.in.max-in-flight must be a whole number from 1
            incoming.in.selector=a >                | incoming.in.selector is wrong
            incoming.in.queue=a;b                   | incoming.in.queue is wrong
            incoming.in.topic=news                  | incoming.in.subscription is required
            incoming.in.subscription=desk           | incoming.in.subscription needs a topic
            outgoing.out.queue=a;b                  | outgoing.out.queue is wrong
            outgoing.out.priority=10                | outgoing.out.priority must be a whole number from 0 to 9
            outgoing.out.persistent=ture            | outgoing.out.persistent must be true or false
            """)
    void aWrongSettingFailsTheStartByName(String setting, String error) {
        assertThatThrownBy(() -> start(Loop.class, CONNECTORS, "mp.messaging." + setting))
                .hasMessageContaining("The setting mp.messaging." + error);
    }

    @Test
    void aQueueBesideATopicIsRefused() {
        assertThatThrownBy(() -> start(Loop.class, CONNECTORS, OUT + "queue=a", OUT + "topic=b"))
                .hasMessageContaining(OUT + "topic cannot be set beside queue");
    }

    @Test
    void settingsComeFromTheEnvironmentAndTheConnectorInAnySpelling() throws Exception {
        environment.put("MP_MESSAGING_OUTGOING_OUT_QUEUE", "parcels");
        environment.put("MP_MESSAGING_OUTGOING_OUT_TIME_TO_LIVE_MILLIS", "600000");
        environment.put("MP_MESSAGING_INCOMING_IN_ENABLED", "true");
        environment.put("MP_MESSAGING_INCOMING_IN_TRAY_QUEUE", "tray");
        Loop loop = start(
                Loop.class,
                CONNECTORS,
                IN + "Queue = parcels  ",
                "mp.messaging.incoming.in-tray.connector=waybill",
                "mp.messaging.connector.waybill.priority=8");

        loop.send("parcel").join();
        IncomingMetadata seen = next(loop.seen);
        assertThat(seen.priority()).isEqualTo(8);
        assertThat(seen.expiresAt()).contains(seen.sentAt().plusSeconds(600));
    }
}
