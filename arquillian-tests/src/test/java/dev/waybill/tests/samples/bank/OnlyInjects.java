package dev.waybill.tests.samples.bank;

import jakarta.inject.Inject;
import jakarta.jms.JMSContext;

/** Uses JMS in a way that no descriptor shows. */
public class OnlyInjects {
    @Inject
    JMSContext jms;
}
