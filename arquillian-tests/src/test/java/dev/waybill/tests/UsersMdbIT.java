package dev.waybill.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Waybill;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Right;
import dev.waybill.jms.WaybillConnectionFactory;
import dev.waybill.tests.samples.SlowRelay;
import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.WaybillServe;
import dev.waybill.tests.support.Workspace;
import jakarta.jms.JMSContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A user's own MDB under {@code waybill serve}, stopped in the middle of a delivery. */
@Tag(WaybillServe.ALSO_ON_MICRO_7)
class UsersMdbIT {
    private static WaybillServe server;

    @BeforeAll
    static void sendSigtermDuringADelivery() {
        Path war = Workspace.export(
                ShrinkWrap.create(WebArchive.class, "relay.war").addClass(SlowRelay.class));
        server = WaybillServe.with("--deploy", war.toString());
        try (var factory = embedded();
                JMSContext jms = factory.createContext()) {
            jms.createProducer().send(jms.createQueue("in"), "parcel");
            Waybill.of(factory).acls().add("in", AclEntry.allowing("app:relay", Right.RECEIVE));
        }
        server.start();
        server.command().awaitOutput("relay began");
        server.close();
    }

    @Test
    void theDeliveryFinishesAndCommits() {
        assertThat(server.command().output()).containsSubsequence("relay began", "Stopping", "relay ended", "Stopped");
        try (var factory = embedded();
                JMSContext jms = factory.createContext()) {
            assertThat(jms.createConsumer(jms.createQueue("in")).receiveNoWait())
                    .isNull();
            assertThat(jms.createConsumer(jms.createQueue("out"))
                            .receiveBody(String.class, Command.PATIENCE.toMillis()))
                    .isEqualTo("parcel");
        }
    }

    @Test
    void itsReceiveAndSendCommitInOnePhaseWithNoRecordInTheTransactionLog() throws IOException {
        try (Stream<Path> files = Files.list(server.transactionLog())) {
            assertThat(files.filter(file -> file.getFileName().toString().startsWith("extent")))
                    .allSatisfy(extent -> assertThat(extent).content(ISO_8859_1).matches("\0*"));
        }
    }

    private static WaybillConnectionFactory embedded() {
        return new WaybillConnectionFactory("waybill:file:" + server.data().resolve("store"));
    }
}
