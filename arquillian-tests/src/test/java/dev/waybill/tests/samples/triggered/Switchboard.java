package dev.waybill.tests.samples.triggered;

import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.trigger.Rule;
import dev.waybill.api.trigger.Trigger;
import jakarta.annotation.PostConstruct;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.inject.Inject;
import jakarta.jms.JMSContext;

/** Makes the trigger, and leaves a message with one attempt waiting while the application is still being deployed. */
@Singleton
@Startup
public class Switchboard {
    @Inject
    Waybill waybill;

    @PostConstruct
    void open() {
        waybill.declareQueue(
                "pages", QueueSettings.defaults().withMaxAttempts(1).withDeadLetterQueue("pages.lost"));
        waybill.triggers().put(Trigger.receiving("page", "pages", Rule.handler("pager")));
        call("early");
    }

    public void call(String text) {
        try (JMSContext jms = waybill.connectionFactory().createContext()) {
            jms.createProducer().send(jms.createQueue("pages"), text);
        }
    }

    public String greet(String text) {
        return "hello " + text;
    }
}
