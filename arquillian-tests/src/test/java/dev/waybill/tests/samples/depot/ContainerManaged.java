package dev.waybill.tests.samples.depot;

import jakarta.annotation.Resource;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.ejb.MessageDrivenContext;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import java.io.IOException;

@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "container"),
            @ActivationConfigProperty(propertyName = "maxAttempts", propertyValue = "3"),
            @ActivationConfigProperty(propertyName = "retryDelay", propertyValue = "10ms"),
            @ActivationConfigProperty(propertyName = "deadLetterQueue", propertyValue = "reports")
        })
public class ContainerManaged extends Worker implements MessageListener {
    @Resource
    MessageDrivenContext container;

    @Override
    void work(String body, int count, Message message) throws Exception {
        report(body + " #" + count);
        if (body.equals("poison")) {
            throw new IOException("always fails");
        } else if (body.equals("second thoughts") && count == 1) {
            container.setRollbackOnly();
        } else if (message.getJMSReplyTo() != null) {
            jms.createProducer().send(message.getJMSReplyTo(), "re: " + body);
        }
    }
}
