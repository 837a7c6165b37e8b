package dev.waybill.tests.samples.triggered;

import dev.waybill.api.trigger.TriggerEvent;
import dev.waybill.api.trigger.Triggered;
import jakarta.enterprise.context.RequestScoped;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Inject;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import jakarta.transaction.Transactional;

/** An observer that needs all of its application's context: a request, a transaction, JNDI and an EJB. */
@RequestScoped
public class Pager {
    @Inject
    JMSContext jms;

    @Inject
    Switchboard switchboard;

    @Transactional
    public void page(@Observes @Triggered("Pager") TriggerEvent event) throws JMSException {
        String text = event.message().getBody(String.class);
        jms.createProducer().send(jms.createQueue("paged"), switchboard.greet(text));
        if (text.equals("nobody")) {
            throw new IllegalStateException("nobody is on call");
        }
    }
}
