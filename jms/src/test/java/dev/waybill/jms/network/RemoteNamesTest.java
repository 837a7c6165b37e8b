package dev.waybill.jms.network;

import static dev.waybill.jms.network.Outcomes.assertFails;
import static dev.waybill.jms.network.TestNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.QueueSettings;
import dev.waybill.engine.SideBySide;
import dev.waybill.jms.WaybillQueue;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.channels.ServerSocketChannel;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class RemoteNamesTest extends TwoNodesTestBase {
    private static final QueueSettings PUBLIC = QueueSettings.defaults().withPublic(true);

    @Test
    @SideBySide
    void everyFormReachesAPublicQueue() {
        open("Orders", PUBLIC.withLabel("New orders"));
        awaitListed("Orders@central");
        List<String> names = List.of(
                "Orders@central",
                " Orders @ CENTRAL ",
                "orders@*",
                "label: new ORDERS",
                "Central\\orders",
                "FormatName:PUBLIC=" + central.waybill().describe("Orders").id(),
                "FormatName:DIRECT=OS:central\\ORDERS",
                "FormatName:DIRECT=HTTPS://central:8443/msmq/orders");

        names.forEach(name -> laptop.send(name, name));

        assertThat(central.awaitTexts("Orders", names.size())).isEqualTo(names);
    }

    @Test
    @SideBySide
    void aPrivateQueueIsUnlistedAndNeedsItsFullName() {
        open("Quiet", QueueSettings.defaults().withLabel("Hush"));
        open("marker", PUBLIC);
        awaitListed("marker@central");
        List<String> names = List.of(
                "Quiet@central",
                "central\\private$\\quiet",
                "FormatName:DIRECT=OS:central\\PRIVATE$\\QUIET",
                "FormatName:DIRECT=HTTP://127.0.0.1/msmq/private$/quiet",
                central.waybill().describe("Quiet").formatName());

        names.forEach(name -> laptop.send(name, name));

        assertThat(central.awaitTexts("Quiet", names.size())).containsExactlyInAnyOrderElementsOf(names);
        assertThat(laptop.network().publicQueues()).noneMatch(one -> one.name().equals("Quiet"));
        for (String name : List.of(
                "Quiet@*",
                "Label:Hush",
                "central\\Quiet",
                "FormatName:PUBLIC=" + central.waybill().describe("Quiet").id())) {
            assertFails(() -> laptop.send(name, "x"), ErrorCode.NO_SUCH_DESTINATION, "There is no queue");
        }
    }

    @Test
    @SideBySide
    void aReplyQueueCanBeGivenByItsFormatName() throws JMSException {
        open("answers");
        var answers = new WaybillQueue(central.waybill().describe("answers").formatName());

        laptop.send(open("questions"), options -> options.setJMSReplyTo(answers), "x");

        assertThat(central.awaitMessages("questions", 1).get(0).getJMSReplyTo()).isEqualTo(new WaybillQueue("answers"));
    }

    @Test
    @SideBySide
    void aNameWithANodeMeansTheSameOnThatNode() {
        List<String> names = List.of(
                "same@central", "central\\private$\\same", "FormatName:DIRECT=HTTP://central/msmq/private$/same");

        names.forEach(name -> central.send(name, name));

        assertThat(central.awaitTexts("same", names.size())).isEqualTo(names);
    }

    @Test
    @SideBySide
    void aListGivesEachQueueACopyOrNone() throws JMSException {
        open("copy");
        String list = "FormatName:DIRECT=OS:.\\private$\\copy, DIRECT=OS:central\\private$\\copy";

        assertFails(
                () -> laptop.send(list + ",DIRECT=OS:unknown\\private$\\copy", "none"),
                ErrorCode.INVALID_NAME,
                "has not joined");
        laptop.send(list, "both");

        assertThat(central.awaitTexts("copy", 1)).containsExactly("both");
        assertThat(laptop.awaitMessages("copy", 1))
                .map(Message::getJMSMessageID)
                .containsExactly(central.awaitMessages("copy", 1).get(0).getJMSMessageID());
    }

    @Test
    @SideBySide
    void aNameOrLabelOnTwoNodesIsAnErrorUntilOneIsUnlisted() {
        open("twin", PUBLIC.withLabel("Twin"));
        laptop.waybill().declareQueue("twin", PUBLIC.withLabel("Twin"));
        awaitListed("twin@central");

        assertFails(() -> laptop.send("twin@*", "x"), ErrorCode.INVALID_NAME, "matches 2 queues");
        assertFails(() -> laptop.send("Label:Twin", "x"), ErrorCode.INVALID_NAME, "matches 2 queues");

        central.waybill().configure("twin", QueueSettings.defaults().withPublic(false));
        eventually()
                .until(() -> laptop.network().publicQueues().stream()
                        .noneMatch(one -> one.fullName().equals("twin@central")));
        laptop.send("twin@*", "x");
        assertThat(laptop.waybill().depth("twin")).isOne();
    }

    @Test
    @SideBySide
    void noNameMakesANodeCallAnAddressThatWasNotConfigured() throws IOException {
        try (var listener =
                ServerSocketChannel.open().bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0))) {
            listener.configureBlocking(false);
            int port = listener.socket().getLocalPort();
            open("ported");

            assertFails(() -> laptop.send("ported@127.0.0.1:" + port, "x"), ErrorCode.INVALID_NAME, "has not joined");
            laptop.send("FormatName:DIRECT=HTTP://127.0.0.1:" + port + "/msmq/private$/ported", "x");

            assertThat(central.awaitTexts("ported", 1)).containsExactly("x");
            assertThat(listener.accept()).isNull();
        }
    }

    @ParameterizedTest
    @SideBySide
    @ValueSource(
            strings = {
                "bad@unknown",
                "bad@",
                "@central",
                " @central",
                "bad@central@central",
                "bad@central;journal",
                "central\\private$\\bad\\Journal$",
                "central\\Deadletter$",
                "system$;deadletter@central",
                "system$bad@central",
                "*@central",
                "bad.*@central",
                "b\tad@central",
                "central\\private$\\bad@laptop"
            })
    void aMalformedNameIsRefusedAtTheSend(String name) {
        assertFails(() -> laptop.send(name, "x"), ErrorCode.INVALID_NAME, "");
    }

    @Test
    @SideBySide
    void anotherNodesQueueCannotBeConsumed() {
        laptop.send(open("far"), "x");

        assertFails(() -> laptop.waybill().consume("far@central", null), ErrorCode.INVALID_NAME, "only be sent to");
        assertFails(
                () -> laptop.waybill().subscribe("far@central", "s", true, null),
                ErrorCode.INVALID_NAME,
                "only be sent to");
    }

    private void awaitListed(String fullName) {
        eventually()
                .until(() -> laptop.network().publicQueues().stream()
                        .anyMatch(one -> one.fullName().equals(fullName)));
    }
}
