package dev.waybill.tests.samples.callers;

import jakarta.jms.JMSConnectionFactory;
import jakarta.jms.JMSContext;
import jakarta.ejb.Stateless;

import jakarta.annotation.security.RunAs;
import jakarta.inject.Inject;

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
