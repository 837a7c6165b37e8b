package dev.waybill.store.postgres.cluster;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.QueueSettings;
import dev.waybill.api.Subscribers;
import dev.waybill.engine.delivery.Receiver;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A subscriber with a target, on servers that share a database. */
class SharedPropagationTest extends ClusterTestBase {

    @Test
    @Tag("slow")
    void eachServerTellsOfAHoldupAndAnotherGoesOnInOrderWhenOneStops() {
        setSending(false);
        a.engine.subscribers(Node.APP, topic.name()).put("copy", null, null, name);
        List<String> texts = IntStream.range(0, 300).mapToObj(Integer::toString).toList();
        texts.subList(0, 100).forEach(text -> a.send(topic, text));
        for (Node node : List.of(a, b)) {
            eventually(() -> assertThat(subscriberOn(node).lastError()).contains("switched off"));
        }
        setSending(true);

        // Whichever has the post, it stops while messages flow.
        texts.subList(100, 170).forEach(text -> b.send(topic, text));
        a.close();
        a = start("a", database.url());
        texts.subList(170, 240).forEach(text -> a.send(topic, text));
        b.close();
        b = start("b", proxy.url());
        texts.subList(240, 300).forEach(text -> b.send(topic, text));

        eventually(() -> assertThat(subscriberOn(b).depth()).isZero());
        try (Receiver receiver = a.consume(name)) {
            assertThat(Node.drain(receiver)).isEqualTo(texts);
        }
        eventually(() -> assertThat(subscriberOn(a).lastError()).isNull());
    }

    private void setSending(boolean on) {
        a.engine.declare(Node.APP, queue, QueueSettings.parse(Map.of("sendEnabled", String.valueOf(on))));
    }

    private Subscribers.Subscriber subscriberOn(Node node) {
        return node.engine.subscribers(Node.APP, topic.name()).list().get(0);
    }
}
