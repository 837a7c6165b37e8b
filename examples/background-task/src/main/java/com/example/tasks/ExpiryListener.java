package com.example.tasks;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** Deletes a finished task. Its message was sent with a delay, which survives restarts. */
@MessageDriven(
        activationConfig =
                @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = Queues.EXPIRED))
public class ExpiryListener implements MessageListener {
    @Inject
    private Tasks tasks;

    @Override
    public void onMessage(Message message) {
        tasks.delete(Queues.taskId(message));
    }
}
