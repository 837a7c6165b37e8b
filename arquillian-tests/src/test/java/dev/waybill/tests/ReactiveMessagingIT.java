package dev.waybill.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Right;
import dev.waybill.jms.WaybillConnectionFactory;
import dev.waybill.tests.samples.parcels.Parcel;
import dev.waybill.tests.samples.parcels.Tariff;
import dev.waybill.tests.support.Client;
import dev.waybill.tests.support.WaybillServe;
import dev.waybill.tests.support.Workspace;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jboss.shrinkwrap.api.Filters;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The example in docs/reactive-messaging.md, with the settings that the page gives, under {@code waybill serve}. */
@Tag(WaybillServe.ALSO_ON_MICRO_7)
class ReactiveMessagingIT {
    private static final Path MANUAL = Path.of("../docs/reactive-messaging.md");
    private static final Path SAMPLE = Path.of("src/test/java/dev/waybill/tests/samples/parcels");

    @Test
    void theManualShowsTheCodeThatRunsHere() throws IOException {
        for (String name : List.of("Parcel", "Counter", "Labeller")) {
            String code = Files.readString(SAMPLE.resolve(name + ".java")).replaceAll("(?m)^(package|import) .*", "");
            assertThat(MANUAL).content().contains(code.strip());
        }
    }

    @Test
    void parcelsAreLabelledAsTheApplicationAndAStopWaitsForTheOneInHand() throws IOException, JMSException {
        WaybillServe server = WaybillServe.with("--deploy", war());
        try (var store = open(server)) {
            Waybill.of(store).declareQueue("parcels", QueueSettings.defaults().withMaxAttempts(1));
            Waybill.of(store).acls().add("parcels", AclEntry.allowing("app:parcels", Right.SEND, Right.RECEIVE));
        }

        try (server) {
            server.start();
            for (int grams : List.of(500, 0, Tariff.TONNE, 20)) {
                new Client(server.address())
                        .post("/parcels/api/parcels", Map.of("to", "Köln", "grams", grams))
                        .expect(202);
            }
            server.command().awaitOutput("weighing began");
        }

        try (var store = open(server);
                JMSContext jms = store.createContext()) {
            JMSConsumer labels = jms.createConsumer(jms.createQueue("labels"));
            Message first = labels.receiveNoWait();
            assertThat(first.getBody(String.class)).isEqualTo("Köln: 50 cents from H2, for parcels, by ANONYMOUS");
            assertThat(first.getStringProperty("JMSXUserID")).isEqualTo("app:parcels");
            assertThat(labels.receiveBodyNoWait(String.class)).startsWith("Köln: 100000 cents");

            Message dead = jms.createConsumer(jms.createQueue(Waybill.DEAD_LETTER_QUEUE))
                    .receiveNoWait();
            assertThat(dead.getStringProperty(DeadLetters.DETAIL)).contains("A parcel must weigh something");

            Waybill waybill = Waybill.of(store);
            assertThat(waybill.depth("parcels") + waybill.depth("labels"))
                    .as("the last parcel, or its label")
                    .isOne();
        }
    }

    @Test
    @Tag("slow")
    void aSettingThatIsMisspeltOrThatWaybillRefusesFailsTheDeploymentByName() throws IOException {
        String war = war();
        Map.of(
                        "MP_MESSAGING_INCOMING_PARCELS_SELECTER", "mp.messaging.incoming.parcels.SELECTER is unknown",
                        "MP_MESSAGING_INCOMING_PARCELS_SELECTOR", "mp.messaging.incoming.parcels.selector is wrong",
                        "MP_MESSAGING_OUTGOING_LABELS_CONNECTION_FACTORY", "labels.connection-factory is wrong")
                .forEach((variable, error) -> {
                    try (WaybillServe server =
                            WaybillServe.with("--deploy", war).set(variable, "grams >")) {
                        assertThat(server.launch().awaitFailure()).containsIgnoringCase(error);
                    }
                });
    }

    /** Its libraries are what the one dependency brings, as in the insurance application. */
    private static String war() throws IOException {
        String settings =
                Files.readString(MANUAL).split("```properties\n", -1)[1].split("```", -1)[0];
        WebArchive insurance = ShrinkWrap.createFromZipFile(
                WebArchive.class,
                Workspace.distribution().resolve("deploy/insurance.war").toFile());
        return Workspace.export(ShrinkWrap.create(WebArchive.class, "parcels.war")
                        .merge(insurance, Filters.include("/WEB-INF/lib/(?!waybill-ejb-module).*"))
                        .addPackage(Parcel.class.getPackage())
                        .addAsResource(new StringAsset(settings), "META-INF/microprofile-config.properties"))
                .toString();
    }

    private static WaybillConnectionFactory open(WaybillServe stopped) {
        return new WaybillConnectionFactory("waybill:file:" + stopped.data().resolve("store"));
    }
}
