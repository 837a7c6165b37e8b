package dev.waybill.tests.samples.depot;

import jakarta.annotation.Resource;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.ejb.TransactionManagement;
import jakarta.ejb.TransactionManagementType;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.transaction.UserTransaction;
import java.io.IOException;

@TransactionManagement(TransactionManagementType.BEAN)
@MessageDriven(
        activationConfig = {
            @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = "bean"),
            @ActivationConfigProperty(propertyName = "acknowledgeMode", propertyValue = "Dups-ok-acknowledge"),
            @ActivationConfigProperty(propertyName = "retryDelay", propertyValue = "10ms")
        })
public class BeanManaged extends Worker implements MessageListener {
    @Resource
    UserTransaction transaction;

    @Override
    void work(String body, int count, Message message) throws Exception {
        transaction.begin();
        report(body + " #" + count + " committed");
        transaction.commit();
        transaction.begin();
        report(body + " #" + count + " rolled back");
        transaction.rollback();
        if (count == 1) {
            throw new IOException("fails once");
        }
    }
}
