package dev.waybill.jms.classic;

import dev.waybill.api.QueueSettings;
import dev.waybill.api.User;
import dev.waybill.api.Waybill;
import dev.waybill.engine.Engine;
import dev.waybill.engine.message.Address;
import dev.waybill.security.Principal;
import java.util.Optional;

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
    public Optional<User> authenticate(String name, char[] password) {
        return engine.authenticate(principal, name, password);
    }
}
