package dev.waybill.tests.samples;

import jakarta.annotation.PostConstruct;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;
import jakarta.inject.Inject;
import jakarta.jms.JMSContext;

/** Greets {@link Greeted} at each start, and names no provider. */
@Singleton
@Startup
public class Greeter {
    @Inject
    JMSContext jms;

    @PostConstruct
    void greet() {
        jms.createProducer().send(jms.createQueue("greetings"), "hello");
    }
}
