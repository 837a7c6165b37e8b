package dev.waybill.tests.samples.depot;

import dev.waybill.api.Options;
import dev.waybill.api.WaybillMessage;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import java.io.IOException;

/** Fails its first attempt, and rejects the message in its second. */
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(
                    propertyName = "destinationLookup",
                    propertyValue = "FormatName:DIRECT=OS:.\\private$\\Claims;exclusive"),
            @ActivationConfigProperty(propertyName = "retryDelay", propertyValue = "10ms")
        })
public class FromMsmq extends Worker implements MessageListener {
    @Override
    void work(String body, int count, Message message) throws Exception {
        jms.createProducer()
                .setProperty(Options.IMMEDIATE, true)
                .send(jms.createQueue(Reports.QUEUE), body + " seen #" + count);
        report(body + " committed #" + count);
        if (count == 1) {
            throw new IOException("the archive is busy");
        }
        WaybillMessage.of(message).reject("no such policy");
    }
}
