package dev.waybill.tests.samples.depot;

import jakarta.annotation.Resource;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.JMSProducer;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.jms.Queue;
import jakarta.transaction.Status;
import jakarta.transaction.TransactionSynchronizationRegistry;

/** The vendors' descriptors give its transaction two seconds. */
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "overrunning"),
            @ActivationConfigProperty(propertyName = "retryDelay", propertyValue = "10ms")
        })
public class Overrunning extends Worker implements MessageListener {
    @Resource
    TransactionSynchronizationRegistry transaction;

    @Override
    void work(String body, int count, Message message) throws Exception {
        String outcome = body + (count == 1 ? " at first" : " again");
        JMSProducer early = jms.createProducer();
        Queue reports = jms.createQueue(Reports.QUEUE);
        while (count == 1 && transaction.getTransactionStatus() == Status.STATUS_ACTIVE) {
            Thread.sleep(50);
        }
        early.send(reports, outcome);
    }
}
