package com.example.commands;

import dev.waybill.api.WaybillException;
import dev.waybill.api.WaybillMessage;
import jakarta.ejb.ActivationConfigProperty;
import jakarta.ejb.MessageDriven;
import jakarta.inject.Inject;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import java.sql.SQLException;
import java.sql.SQLTransientConnectionException;

/** Taking a command, running it and sending its answer are one XA transaction, so a crash leaves all three or none. */
@MessageDriven(
        activationConfig =
                @ActivationConfigProperty(propertyName = "destinationLookup", propertyValue = Queues.COMMANDS))
public class CommandListener implements MessageListener {
    @Inject
    private JMSContext jms;

    @Inject
    private Database database;

    @Override
    public void onMessage(Message message) {
        try {
            try {
                Queues.answer(jms, message, run(message));
            } catch (SQLTransientConnectionException outage) {
                WaybillMessage.of(message).notNow("the database is down");
            }
        } catch (JMSException | SQLException e) {
            // It rolls everything back. The command comes again, and in the end goes to the FailureListener.
            throw new IllegalStateException(e);
        }
    }

    private Answer run(Message message) throws SQLException {
        Command command;
        try {
            command = Command.JSON.read(message);
        } catch (WaybillException unreadable) {
            return Answer.refused(null, unreadable.getMessage());
        }
        try {
            return database.run(command);
        } catch (Refusal refusal) {
            return Answer.refused(command, refusal.getMessage());
        }
    }
}
