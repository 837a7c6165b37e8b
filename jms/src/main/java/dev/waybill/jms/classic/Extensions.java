package dev.waybill.jms.classic;

import dev.waybill.api.LeaseConsumer;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.User;
import dev.waybill.api.Waybill;
import dev.waybill.engine.Engine;
import dev.waybill.engine.catalogue.Subscription;
import dev.waybill.engine.catalogue.SubscriptionName;
import dev.waybill.engine.delivery.ConsumerKind;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.selector.Selector;
import dev.waybill.jms.message.JmsMessages;
import dev.waybill.jms.message.SendHeaders;
import dev.waybill.security.Principal;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** {@link Waybill} for one principal. */
public final class Extensions implements Waybill {
    private final Engine engine;
    private final Principal principal;

    public Extensions(Engine engine, Principal principal) {
        this.engine = engine;
        this.principal = principal;
    }

    @Override
    public void declareQueue(String name, QueueSettings settings) {
        engine.declare(principal, Address.queue(name), settings);
    }

    @Override
    public void declareTopic(String name, QueueSettings settings) {
        engine.declare(principal, Address.topic(name), settings);
    }

    @Override
    public long depth(String queue) {
        return engine.status(principal, queue).depth();
    }

    @Override
    public void checkSend(Destination destination) throws JMSException {
        var headers = new SendHeaders("ID:trial", destination, 0, 0, 0, 0, true);
        var empty = JmsMessages.toEngine(JmsMessages.plain(), headers);
        Transaction trial = engine.begin();
        try {
            Calls.get(() -> engine.send(principal, null, empty, trial));
        } finally {
            trial.rollback();
        }
    }

    @Override
    public LeaseConsumer consume(String queue, @Nullable String selector) {
        Selector parsed = Selector.parse(selector);
        return new ReceiverLeases(() -> engine.consume(principal, queue, parsed, ConsumerKind.BEAN));
    }

    @Override
    public LeaseConsumer subscribe(String topic, String subscription, boolean durable, @Nullable String selector) {
        var name = new SubscriptionName(null, subscription);
        var terms = new Subscription(Address.topic(topic), name, durable, true, Selector.parse(selector), null);
        return new ReceiverLeases(() -> engine.subscribe(principal, terms, ConsumerKind.BEAN));
    }

    @Override
    public Optional<User> authenticate(String name, char[] password) {
        return engine.authenticate(principal, name, password);
    }
}
