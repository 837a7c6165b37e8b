package com.example.commands;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.WaybillException;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/** Answers the commands that became dead letters, so that no client waits for ever. */
@MessageDriven(
        activationConfig = @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = Queues.FAILED))
public class FailureListener implements MessageListener {
    private static final System.Logger LOG = System.getLogger(FailureListener.class.getName());

    @Inject
    private JMSContext jms;

    @Override
    public void onMessage(Message message) {
        try {
            String id = message.getJMSMessageID();
            // The detail can quote SQL, so it is for the log alone.
            LOG.log(Level.WARNING, "Command {0} failed: {1}", id, message.getStringProperty(DeadLetters.DETAIL));
            String reason =
                    message.getStringProperty(DeadLetters.REASON) + ". The server's log has the cause, under " + id;
            Queues.answer(jms, message, Answer.failed(commandIn(message), reason));
        } catch (JMSException e) {
            throw new IllegalStateException(e);
        }
    }

    private static @Nullable Command commandIn(Message message) {
        try {
            return Command.JSON.read(message);
        } catch (WaybillException unreadable) {
            return null;
        }
    }
}
