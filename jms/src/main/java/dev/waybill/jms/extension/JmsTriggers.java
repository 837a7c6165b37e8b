package dev.waybill.jms.extension;

import dev.waybill.api.WaybillMessage;
import dev.waybill.api.trigger.Trigger;
import dev.waybill.api.trigger.TriggerEvent;
import dev.waybill.api.trigger.TriggerHandler;
import dev.waybill.api.trigger.TriggerStatus;
import dev.waybill.api.trigger.Triggers;
import dev.waybill.engine.trigger.Outcome;
import dev.waybill.engine.trigger.Outlet.Firing;
import dev.waybill.engine.trigger.TriggerService;
import dev.waybill.jms.error.FailureText;
import dev.waybill.jms.message.JmsMessages;
import dev.waybill.jms.message.Receipt;
import dev.waybill.security.Principal;
import jakarta.jms.JMSException;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** {@link Triggers} for one principal, whose handlers get JMS messages. */
final class JmsTriggers implements Triggers {
    private final TriggerService service;
    private final Principal principal;

    JmsTriggers(TriggerService service, Principal principal) {
        this.service = service;
        this.principal = principal;
    }

    @Override
    public void put(Trigger trigger) {
        service.put(principal, trigger);
    }

    @Override
    public void setEnabled(String name, boolean enabled) {
        service.setEnabled(principal, name, enabled);
    }

    @Override
    public boolean remove(String name) {
        return service.remove(principal, name);
    }

    @Override
    public List<TriggerStatus> list() {
        return service.list(principal);
    }

    @Override
    public Registration register(String handlerName, TriggerHandler handler) {
        ClassLoader loader = Thread.currentThread().getContextClassLoader();
        Runnable withdraw = service.register(principal, handlerName, firing -> new Call(firing).make(handler, loader));
        return withdraw::run;
    }

    /** One call of a handler, and what it says of its message meanwhile. */
    private static final class Call implements Receipt {
        private final Firing firing;
        private volatile @Nullable String notNow;
        private volatile boolean over;

        Call(Firing firing) {
            this.firing = firing;
        }

        /** The loader is the registrant's: a server tells by it which application a thread is working for. */
        Outcome make(TriggerHandler handler, @Nullable ClassLoader loader) {
            var message = WaybillMessage.of(
                    JmsMessages.fromEngine(firing.message(), firing.attempt(), firing.engineProperties(), this));
            Thread thread = Thread.currentThread();
            ClassLoader before = thread.getContextClassLoader();
            Outcome outcome = Outcome.DONE;
            thread.setContextClassLoader(loader);
            try {
                handler.handle(new TriggerEvent(firing.trigger(), firing.queue(), message));
            } catch (Exception | Error e) {
                outcome = new Outcome.Failed("threw " + e.getClass().getName(), "threw " + FailureText.of(e));
            } finally {
                over = true;
                thread.setContextClassLoader(before);
                // An interrupt that the handler left must not keep its message from being settled.
                Thread.interrupted();
            }
            String reason = notNow;
            return reason == null ? outcome : new Outcome.NotNow("said 'not now': " + reason);
        }

        /** The trigger settles the message, as a container does an MDB's. */
        @Override
        public void acknowledge() {}

        @Override
        public void notNow(@Nullable String reason) throws JMSException {
            if (over) {
                throw new jakarta.jms.IllegalStateException("It is too late for 'not now': the handler has returned");
            }
            notNow = String.valueOf(reason);
        }

        @Override
        public void reject(@Nullable String reason) throws JMSException {
            if (over || !firing.reject().test(String.valueOf(reason))) {
                throw new jakarta.jms.IllegalStateException(
                        "The message cannot be rejected: its handler has returned, its "
                                + "trigger only peeks, or it is in a journal or one of the system's queues");
            }
        }
    }
}
