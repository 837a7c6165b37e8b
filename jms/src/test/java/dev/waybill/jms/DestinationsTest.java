package dev.waybill.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatCode;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import jakarta.jms.Connection;
import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.InvalidSelectorException;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageConsumer;
import jakarta.jms.QueueConnection;
import jakarta.jms.QueueRequestor;
import jakarta.jms.QueueSession;
import jakarta.jms.Session;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import jakarta.jms.TextMessage;
import jakarta.jms.TopicConnection;
import jakarta.jms.TopicSession;
import jakarta.jms.TopicSubscriber;
import java.util.Enumeration;
import java.util.List;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Subscriptions, temporary destinations, selectors and the older queue and topic interfaces. */
class DestinationsTest extends EmbeddedTestBase {
    @Test
    void aNonDurableSubscriberGetsOnlyWhatIsPublishedWhileItIsOpen() throws JMSException {
        session.createConsumer(NEWS).close();
        send(NEWS, "before");
        MessageConsumer first = session.createConsumer(NEWS);
        MessageConsumer second = session.createConsumer(NEWS);

        send(NEWS, "during");

        assertThat(drain(first)).containsExactly("during");
        assertThat(drain(second)).containsExactly("during");
    }

    @Test
    void aSharedSubscriptionGivesEachMessageToOneMemberAndEndsWithTheLast() throws JMSException {
        MessageConsumer durableOfTheSameName = session.createSharedDurableConsumer(NEWS, "team");
        MessageConsumer first = session.createSharedConsumer(NEWS, "team");
        MessageConsumer second = session.createSharedConsumer(NEWS, "team");
        send(NEWS, "a", "b", "c");
        assertThatThrownBy(() -> session.createSharedConsumer(NEWS, "team", "n = 1"))
                .isInstanceOf(JMSException.class);

        assertThat(first.receiveNoWait().getBody(String.class)).isEqualTo("a");
        first.close();
        assertThat(second.receiveNoWait().getBody(String.class)).isEqualTo("b");
        second.close();

        assertThat(drain(session.createSharedConsumer(NEWS, "team"))).isEmpty();
        assertThat(drain(durableOfTheSameName)).containsExactly("a", "b", "c");
    }

    @Test
    void noLocalGoesByConnectionOrForADurableSubscriptionByClientId() throws JMSException {
        session.createDurableConsumer(NEWS, "sub", null, true).close();
        restart();
        try (JMSContext other = factory.createContext()) {
            var deaf = other.createConsumer(NEWS, null, true);

            send(NEWS, "client's");
            other.createProducer().send(NEWS, "other's");

            assertThat(deaf.receiveBodyNoWait(String.class)).isEqualTo("client's");
            assertThat(deaf.receiveNoWait()).isNull();
        }
        assertThat(drain(session.createDurableConsumer(NEWS, "sub", null, true)))
                .containsExactly("other's");
    }

    @Test
    void aChangedSelectorDropsTheBacklogAndTheSameOneKeepsIt() throws JMSException {
        session.createDurableConsumer(NEWS, "sub", "JMSPriority = 4", false).close();
        send(NEWS, "a", "b");

        try (MessageConsumer same = session.createDurableConsumer(NEWS, "sub", " JMSPriority = 4\n", false)) {
            assertThat(same.receiveNoWait()).isNotNull();
        }

        assertThat(drain(session.createDurableConsumer(NEWS, "sub", "JMSPriority > 3", false)))
                .isEmpty();
    }

    @Test
    void aBadSelectorFailsAtCreationAndLeavesTheOldSubscription() throws JMSException {
        session.createDurableConsumer(NEWS, "sub").close();
        send(NEWS, "a");
        List<ThrowingCallable> creations = List.of(
                () -> session.createConsumer(ORDERS, "n ="),
                () -> session.createBrowser(ORDERS, "n ="),
                () -> session.createDurableConsumer(NEWS, "sub", "n =", false));

        creations.forEach(creation -> assertThatThrownBy(creation).isInstanceOf(InvalidSelectorException.class));

        assertThat(drain(session.createDurableConsumer(NEWS, "sub", "", false))).containsExactly("a");
    }

    @Test
    void aBrowserFollowsItsSelectorAndHidesWhatIsNotDue() throws JMSException {
        try (JMSContext context = factory.createContext()) {
            context.createProducer()
                    .setProperty("n", 1)
                    .setDeliveryDelay(600_000)
                    .send(ORDERS, "later");
            context.createProducer().setProperty("n", 2).send(ORDERS, "other");
            context.createProducer().setProperty("n", 1).send(ORDERS, "match");
        }

        Enumeration<?> found = session.createBrowser(ORDERS, "n = 1").getEnumeration();

        assertThat(((TextMessage) found.nextElement()).getText()).isEqualTo("match");
        assertThat(found.hasMoreElements()).isFalse();
    }

    @Test
    void theStandardRequestorGetsItsReplyOnATemporaryQueue() throws JMSException {
        session.createConsumer(ORDERS).setMessageListener(request -> {
            try {
                send((TemporaryQueue) request.getJMSReplyTo(), "re: " + request.getBody(String.class));
            } catch (JMSException e) {
                throw new IllegalStateException(e);
            }
        });
        try (QueueConnection queues = factory.createQueueConnection()) {
            queues.start();
            QueueSession asking = queues.createQueueSession(false, Session.AUTO_ACKNOWLEDGE);
            var requestor = new QueueRequestor(asking, ORDERS);

            Message reply = requestor.request(asking.createTextMessage("hello"));

            assertThat(reply.getBody(String.class)).isEqualTo("re: hello");
            requestor.close();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aTemporaryDestinationIsReadByItsConnectionAloneAndEndsWithIt(boolean queue) throws JMSException {
        Connection owner = factory.createConnection();
        Session own = owner.createSession();
        Destination temporary = queue ? own.createTemporaryQueue() : own.createTemporaryTopic();
        ThrowingCallable delete = queue ? ((TemporaryQueue) temporary)::delete : ((TemporaryTopic) temporary)::delete;
        MessageConsumer consumer = own.createConsumer(temporary);
        owner.start();
        send(temporary, "a");
        assertThat(drain(consumer)).containsExactly("a");
        assertThatThrownBy(() -> session.createConsumer(temporary)).isInstanceOf(InvalidDestinationException.class);
        assertThatThrownBy(delete).hasMessageContaining("has a consumer");

        owner.close();

        assertThatThrownBy(() -> send(temporary, "b")).isInstanceOf(InvalidDestinationException.class);
        assertThatCode(delete).doesNotThrowAnyException();
    }

    @Test
    void queueAndTopicSessionsRefuseEachOthersMethods() throws JMSException {
        QueueSession queues = factory.createQueueConnection().createQueueSession(false, Session.AUTO_ACKNOWLEDGE);
        TopicSession topics = factory.createTopicConnection().createTopicSession(false, Session.AUTO_ACKNOWLEDGE);
        List<ThrowingCallable> calls = List.of(
                () -> queues.createDurableSubscriber(NEWS, "s"),
                () -> queues.createDurableConsumer(NEWS, "s"),
                () -> queues.createSharedConsumer(NEWS, "s"),
                () -> queues.createSharedDurableConsumer(NEWS, "s"),
                queues::createTemporaryTopic,
                () -> queues.createTopic("t"),
                () -> queues.unsubscribe("s"),
                () -> topics.createBrowser(ORDERS),
                () -> topics.createQueue("q"),
                topics::createTemporaryQueue);

        calls.forEach(call -> assertThatThrownBy(call)
                .isInstanceOf(jakarta.jms.IllegalStateException.class)
                .hasMessageContaining("Session cannot use"));
    }

    @Test
    void aPublisherReachesASubscriber() throws JMSException {
        try (TopicConnection topics = factory.createTopicConnection()) {
            TopicSession own = topics.createTopicSession(false, Session.AUTO_ACKNOWLEDGE);
            TopicSubscriber subscriber = own.createSubscriber(NEWS);
            topics.start();

            own.createPublisher(null).publish(NEWS, own.createTextMessage("a"));

            assertThat(drain(subscriber)).containsExactly("a");
            assertThat(subscriber.getTopic()).isEqualTo(NEWS);
        }
    }
}
