package com.example.tasks;

import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;

/** Reads the work queue's dead letters, so that no task stays pending for ever. */
@MessageDriven(
        activationConfig = @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = Queues.FAILED))
public class FailureListener implements MessageListener {
    @Inject
    private Tasks tasks;

    @Override
    public void onMessage(Message message) {
        Task task = tasks.get(Queues.taskId(message));
        tasks.finish(task.id(), Task.Status.FAILED, null);
    }
}
