package dev.waybill.door.amqp;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.admin.Right;
import dev.waybill.door.Node;
import jakarta.jms.InvalidClientIDRuntimeException;
import jakarta.jms.InvalidDestinationRuntimeException;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityRuntimeException;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.Topic;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class AmqpTopicsTest extends AmqpTestBase {
    @Test
    void eachSubscriberGetsWhatItsSelectorAndNoLocalLetThrough() {
        JMSContext own = connect();
        JMSContext other = connect();
        Topic news = own.createTopic("news");
        JMSConsumer all = own.createConsumer(news);
        JMSConsumer foreign = own.createConsumer(news, null, true);
        JMSConsumer urgent = other.createConsumer(news, "urgent");

        own.createProducer().send(news, "mine");
        other.createProducer().setProperty("urgent", true).send(news, "theirs");

        assertThat(receive(all, 2)).containsExactly("mine", "theirs");
        assertThat(receive(foreign, 1)).containsExactly("theirs");
        assertThat(receive(urgent, 1)).containsExactly("theirs");
    }

    @Test
    void aDurableSubscriptionOutlivesItsLinkAndTheServerUntilItIsDeleted() {
        JMSContext first = connect("jms.clientID=desk", JMSContext.AUTO_ACKNOWLEDGE);
        Topic news = first.createTopic("news");
        first.createDurableConsumer(news, "daily").close();
        first.createProducer().send(news, "a");
        try (JMSConsumer again = first.createDurableConsumer(news, "daily")) {
            assertThat(receive(again, 1)).containsExactly("a");
        }
        first.createProducer().send(news, "b");
        node.restartWith(Map.of());

        JMSContext second = connect("jms.clientID=desk", JMSContext.AUTO_ACKNOWLEDGE);
        try (JMSConsumer later = second.createDurableConsumer(news, "daily")) {
            assertThat(receive(later, 1)).containsExactly("b");
        }
        second.unsubscribe("daily");

        assertThat(node.waybill().subscribers("news").list()).isEmpty();
        assertThatThrownBy(() -> second.unsubscribe("daily")).isInstanceOf(InvalidDestinationRuntimeException.class);
    }

    @Test
    void aSharedSubscriptionIsOneForRemoteAndLocalConsumers() {
        JMSContext one = connect("jms.prefetchPolicy.all=0", JMSContext.AUTO_ACKNOWLEDGE);
        Topic news = one.createTopic("news");
        JMSConsumer first = one.createSharedDurableConsumer(news, "team");
        JMSConsumer second = one.createSharedDurableConsumer(news, "team");
        List.of("a", "b", "c").forEach(text -> one.createProducer().send(news, text));

        assertThat(receive(first, 1)).containsExactly("a");
        assertThat(receive(second, 1)).containsExactly("b");
        try (JMSContext local = node.context()) {
            assertThat(receive(local.createSharedDurableConsumer(local.createTopic("news"), "team"), 1))
                    .containsExactly("c");
        }
        first.close();
        second.close();
        one.unsubscribe("team");
        assertThat(node.waybill().subscribers("news").list()).isEmpty();
    }

    @Test
    void anotherUserCanNeitherReadNorDeleteASubscription() {
        try (JMSContext ann = connect("jms.clientID=desk", JMSContext.AUTO_ACKNOWLEDGE)) {
            ann.createDurableConsumer(ann.createTopic("news"), "daily");
        }
        node.addUser("bob");
        node.allow("news", "bob", Right.RECEIVE);
        JMSContext bob = connectTo(
                "amqp://127.0.0.1:" + port + "?jms.clientID=desk", "bob", Node.PASSWORD, JMSContext.AUTO_ACKNOWLEDGE);

        assertThatThrownBy(() -> bob.unsubscribe("daily")).isInstanceOf(JMSSecurityRuntimeException.class);
        assertThatThrownBy(() -> bob.createDurableConsumer(bob.createTopic("news"), "daily"))
                .isInstanceOf(JMSSecurityRuntimeException.class);
    }

    @Test
    void aClientIdIsHeldByOneConnection() {
        JMSContext first = connect("jms.clientID=desk", JMSContext.AUTO_ACKNOWLEDGE);
        first.start();
        assertThatThrownBy(() -> connect("jms.clientID=desk", JMSContext.AUTO_ACKNOWLEDGE)
                        .start())
                .isInstanceOf(InvalidClientIDRuntimeException.class);

        first.close();
        assertThat(connect("jms.clientID=desk", JMSContext.AUTO_ACKNOWLEDGE).getClientID())
                .isEqualTo("desk");
    }

    @Test
    void aTemporaryQueueIsItsConnectionsAndGoesWithIt() throws JMSException {
        JMSContext owner = connect();
        JMSContext other = connect();
        String name = owner.createTemporaryQueue().getQueueName();
        TemporaryTopic topic = owner.createTemporaryTopic();
        JMSConsumer subscriber = owner.createConsumer(topic);

        other.createProducer().send(other.createQueue(name), "reply");
        other.createProducer().send(topic, "notice");

        assertThat(receive(subscriber, 1)).containsExactly("notice");
        assertThatThrownBy(() -> other.createConsumer(other.createQueue(name)))
                .isInstanceOf(InvalidDestinationRuntimeException.class);
        owner.close();
        assertThatThrownBy(() -> other.createProducer().send(other.createQueue(name), "late"))
                .isInstanceOf(InvalidDestinationRuntimeException.class);
    }
}
