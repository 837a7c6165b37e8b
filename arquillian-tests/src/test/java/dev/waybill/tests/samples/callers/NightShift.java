package dev.waybill.tests.samples.callers;

import jakarta.annotation.security.RunAs;
import jakarta.ejb.Stateless;
import jakarta.inject.Inject;
import jakarta.jms.JMSConnectionFactory;
import jakarta.jms.JMSContext;

@Stateless
@RunAs("batch")
public class NightShift {
    @Inject
    @JMSConnectionFactory("java:app/jms/asCaller")
    JMSContext jms;

    public void send() {
        jms.createProducer().send(jms.createQueue("till"), "totals");
    }
}
