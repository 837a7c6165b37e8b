package dev.waybill.jms.network;

import static dev.waybill.jms.network.TestNode.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Right;
import dev.waybill.api.trigger.Rule;
import dev.waybill.engine.SideBySide;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.Session;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Subscribers whose targets are on other nodes. */
@SideBySide
class PropagationTest extends NetworkTestBase {

    @Test
    @Tag("slow")
    void aDeclaredSubscriberReachesItsQueueOnceAndInOrderThroughACutAndARestart() throws IOException, JMSException {
        TestNode branch = node("branch");
        TestNode central = node("central");
        branch.calls(central);
        central.opens("orders", branch);
        central.mute = true;
        Map<String, String> declarations = Map.of("waybill.topic.sales.subscriber.hq.target", " orders@Central ");
        branch.waybill().declare(declarations);

        publish(branch, "sales", numbers(0, 300));
        branch.stop();
        branch.start();
        branch.waybill().declare(declarations);
        publish(branch, "sales", numbers(300, 310));
        central.mute = false;

        assertThat(central.awaitTexts("orders", 310)).containsExactly(numbers(0, 310));
        assertThat(central.awaitMessages("orders", 1).get(0).getStringProperty("JMSXUserID"))
                .isEqualTo("system:owner@branch");
        assertThat(branch.waybill().subscribers("sales").list().get(0).target()).isEqualTo("orders@central");

        branch.waybill().declare(Map.of("waybill.topic.sales.subscriber.hq.target", ""));
        assertThat(branch.waybill().subscribers("sales").list().get(0).target()).isEmpty();
    }

    @Test
    void aLoopAcrossNodesEndsInADeadLetter() throws IOException, JMSException {
        TestNode east = node("east");
        TestNode west = node("west");
        east.calls(west);
        for (List<TestNode> pair : List.of(List.of(east, west), List.of(west, east))) {
            var here = pair.get(0).waybill();
            here.declareTopic("news", QueueSettings.defaults());
            here.acls().add("news", AclEntry.allowing("*@" + pair.get(1).name, Right.SEND));
            here.subscribers("news").put("mirror", null, null, "news@" + pair.get(1).name);
        }
        west.waybill().subscribers("news").put("seen", null);

        try (JMSContext jms = east.context()) {
            jms.createProducer().setProperty(Rule.FORWARDS, 12).send(jms.createTopic("news"), "echo");
        }

        Message letter = west.awaitMessages(DEAD, 1).get(0);
        assertThat(letter.getStringProperty(DeadLetters.DETAIL) + letter.getStringProperty(DeadLetters.FAILURES))
                .contains("round a loop");
        assertThat(west.waybill().depth("news;subscriber;seen")).isEqualTo(2);
        eventually().until(() -> west.waybill().depth("news;subscriber;mirror") == 0);
    }

    private static void publish(TestNode node, String topic, String... texts) {
        try (JMSContext plain = node.context();
                JMSContext jms = plain.createContext(Session.SESSION_TRANSACTED)) {
            for (String text : texts) {
                jms.createProducer().send(jms.createTopic(topic), text);
            }
            jms.commit();
        }
    }
}
