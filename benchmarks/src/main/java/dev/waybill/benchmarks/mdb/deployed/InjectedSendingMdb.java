package dev.waybill.benchmarks.mdb.deployed;

import jakarta.enterprise.context.Dependent;
import jakarta.inject.Inject;
import jakarta.jms.JMSConnectionFactory;
import jakarta.jms.JMSContext;

/** Sends each body on, through an injected context. */
@Dependent // Without a scope somewhere in the WAR, CDI is off.
public class InjectedSendingMdb extends SendingMdb {
    @Inject
    @JMSConnectionFactory(Names.FACTORY)
    private JMSContext jms;

    @Override
    void handle(byte[] body) {
        send(jms, body);
    }
}
