package dev.waybill.tests.samples.depot;

import jakarta.annotation.Resource;
import jakarta.ejb.Stateless;
import jakarta.ejb.Timeout;
import jakarta.ejb.Timer;
import jakarta.ejb.TimerConfig;
import jakarta.ejb.TimerService;
import jakarta.ejb.TransactionAttribute;
import jakarta.ejb.TransactionAttributeType;
import jakarta.inject.Inject;
import jakarta.jms.JMSConnectionFactory;
import jakarta.jms.JMSContext;

/** Sends through a pool of two connections. */
@Stateless
public class Clerk {
    @Inject
    @JMSConnectionFactory("java:app/jms/small")
    JMSContext jms;

    @Resource
    TimerService timers;

    @TransactionAttribute(TransactionAttributeType.REQUIRES_NEW)
    public void reportApart(String text) {
        jms.createProducer().send(jms.createQueue(Reports.QUEUE), text);
    }

    public void countDown(int from) {
        timers.createSingleActionTimer(0, new TimerConfig(from, false));
    }

    @Timeout
    void tick(Timer timer) {
        int left = (Integer) timer.getInfo();
        jms.createProducer().send(jms.createQueue(Reports.QUEUE), "tick " + left);
        if (left > 1) {
            countDown(left - 1);
        }
    }
}
