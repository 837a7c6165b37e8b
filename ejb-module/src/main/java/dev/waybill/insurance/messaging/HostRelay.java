package dev.waybill.insurance.messaging;

import dev.waybill.api.WaybillMessage;
import dev.waybill.insurance.domain.Answer;
import dev.waybill.insurance.domain.Host;
import dev.waybill.insurance.domain.Order;
import dev.waybill.insurance.hosts.HostDown;
import dev.waybill.insurance.hosts.Hosts;
import jakarta.ejb.EJBException;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.jms.JMSException;
import jakarta.jms.Message;

/** Takes an order to a host and queues its answer. It never touches the database, so a slow host holds no lock. */
@ApplicationScoped
public class HostRelay {
    @Inject
    private Hosts hosts;

    @Inject
    private Outbox outbox;

    public void relay(Host host, Message message) {
        try {
            Order order = Messages.order(message);
            try {
                outbox.reply(Answer.to(order, host, hosts.send(host, order)));
            } catch (HostDown e) {
                WaybillMessage.of(message).notNow("The " + host.label() + " " + e.getMessage());
            }
        } catch (JMSException e) {
            throw new EJBException(e);
        }
    }
}
