package dev.waybill.tests.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.jms.connection.CachingConnectionFactory;
import org.springframework.jms.core.JmsTemplate;
import org.springframework.jms.listener.DefaultMessageListenerContainer;
import org.springframework.jms.listener.SessionAwareMessageListener;

/** Spring's JMS support, which knows nothing of Waybill. */
class SpringTest extends OnEmbeddedWaybill {
    private final DefaultMessageListenerContainer container = new DefaultMessageListenerContainer();

    @AfterEach
    void shutDown() {
        container.shutdown();
    }

    @Test
    void aTemplateSendsAndReceivesWithASelectorThroughACache() {
        var cache = new CachingConnectionFactory(factory);
        JmsTemplate template = template(cache);

        for (String colour : List.of("blue", "red")) {
            template.convertAndSend("orders", Map.of("colour", colour), message -> {
                message.setStringProperty("colour", colour);
                return message;
            });
        }

        assertThat(template.receiveSelectedAndConvert("orders", "colour = 'red'"))
                .isEqualTo(Map.of("colour", "red"));
        assertThat(template.receiveAndConvert("orders")).isEqualTo(Map.of("colour", "blue"));
        cache.destroy();
    }

    @Test
    void aTransactedContainerRollsBackAReplyWithItsFailure() {
        listen((request, own) -> {
            own.createProducer(own.createQueue("replies"))
                    .send(own.createTextMessage("try " + request.getIntProperty("JMSXDeliveryCount")));
            if (!request.getJMSRedelivered()) {
                // Not a JMSException: Spring answers that by reconnecting, which rolls back its other consumer too.
                throw new IllegalStateException("first try fails");
            }
        });

        template(factory).convertAndSend("orders", "a");

        assertThat(next("replies")).isEqualTo("try 2");
        container.shutdown();
        assertThat(drain("replies")).isEmpty();
        assertThat(drain("orders")).isEmpty();
    }

    @Test
    void aTemplateGetsItsReply() throws JMSException {
        listen((request, own) -> own.createProducer(request.getJMSReplyTo())
                .send(own.createTextMessage("re: " + request.getBody(String.class))));

        Message reply = template(factory).sendAndReceive("orders", own -> own.createTextMessage("hello"));

        assertThat(reply.getBody(String.class)).isEqualTo("re: hello");
    }

    private void listen(SessionAwareMessageListener<Message> listener) {
        container.setConnectionFactory(factory);
        container.setDestinationName("orders");
        container.setSessionTransacted(true);
        container.setConcurrency("2");
        container.setReceiveTimeout(50);
        container.setMessageListener(listener);
        container.afterPropertiesSet();
        container.start();
    }

    private static JmsTemplate template(ConnectionFactory connections) {
        var template = new JmsTemplate(connections);
        template.setReceiveTimeout(30_000);
        return template;
    }
}
