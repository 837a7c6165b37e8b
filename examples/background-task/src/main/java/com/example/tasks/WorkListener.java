package com.example.tasks;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import java.math.BigInteger;

/** Does the work. An exception rolls everything back, and the message comes again or becomes a dead letter. */
@MessageDriven(
        activationConfig = @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = Queues.WORK))
public class WorkListener implements MessageListener {
    @Inject
    private Tasks tasks;

    @Override
    public void onMessage(Message message) {
        Task task = tasks.get(Queues.taskId(message));
        if (task.status() == Task.Status.PENDING) {
            tasks.finish(task.id(), Task.Status.DONE, Factors.of(new BigInteger(task.number())));
        }
    }
}
