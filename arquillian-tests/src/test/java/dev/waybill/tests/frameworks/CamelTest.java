package dev.waybill.tests.frameworks;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.jms.JmsComponent;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Camel's JMS component, which knows nothing of Waybill. */
class CamelTest extends OnEmbeddedWaybill {
    private final CamelContext camel = new DefaultCamelContext();
    private ProducerTemplate producer;

    @BeforeEach
    void startRoutes() throws Exception {
        camel.addComponent("jms", JmsComponent.jmsComponent(factory));
        RouteBuilder.addRoutes(camel, routes -> {
            routes.from("jms:questions").transform(routes.body().prepend("re: "));
            routes.from("jms:orders?transacted=true&lazyCreateTransactionManager=false")
                    .process(exchange -> {
                        if (!exchange.getIn().getHeader("JMSRedelivered", Boolean.class)) {
                            throw new IllegalStateException("first try fails");
                        }
                    })
                    .setBody(routes.header("JMSXDeliveryCount").prepend("try "))
                    .to("jms:done");
        });
        camel.start();
        producer = camel.createProducerTemplate();
    }

    @AfterEach
    void stopRoutes() {
        camel.stop();
    }

    @Test
    void aTransactedRouteGetsItsFailedMessageAgain() {
        producer.sendBody("jms:orders", "a");

        assertThat(next("done")).isEqualTo("try 2");
        camel.stop();
        assertThat(drain("done")).isEmpty();
        assertThat(drain("orders")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "?replyTo=answers&receiveTimeout=50", "?replyTo=answers&replyToType=Exclusive"})
    void aRequestGetsItsReplyOnATemporarySharedOrExclusiveQueue(String options) {
        for (String question : List.of("one", "two")) {
            assertThat(producer.requestBody("jms:questions" + options, question))
                    .isEqualTo("re: " + question);
        }
    }
}
