package dev.waybill.cdi.trigger;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.trigger.TriggerEvent;
import dev.waybill.api.trigger.Triggered;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.SessionScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.ObservesAsync;
import jakarta.enterprise.event.Reception;
import jakarta.enterprise.event.TransactionPhase;
import jakarta.jms.Message;
import java.io.Serializable;
import org.jboss.weld.environment.se.Weld;
import org.junit.jupiter.api.Test;

class ObserverExtensionTest {
    @Test
    void anObserverThatCouldMissAMessageFailsTheDeployment() {
        Weld weld = new Weld()
                .disableDiscovery()
                .addExtension(new ObserverExtension())
                .addBeanClasses(Faulty.class, InASession.class);

        assertThatThrownBy(weld::initialize)
                .hasMessageContainingAll(
                        fault("type", "must observe a TriggerEvent"),
                        fault("async", "must be a plain @Observes"),
                        fault("late", "must be a plain @Observes"),
                        fault("maybe", "must be a plain @Observes"),
                        fault("twice", "shares its name"),
                        InASession.class.getName() + " must be in a bean of")
                .hasMessageNotContaining("\"fine\"");
    }

    private static String fault(String name, String text) {
        return "@Triggered(\"" + name + "\") observer in " + Faulty.class.getName() + " " + text;
    }

    @ApplicationScoped
    static class Faulty {
        void fine(@Observes @Triggered("fine") TriggerEvent event) {}

        void type(@Observes @Triggered("type") Message message) {}

        void async(@ObservesAsync @Triggered("async") TriggerEvent event) {}

        void late(@Observes(during = TransactionPhase.AFTER_SUCCESS) @Triggered("late") TriggerEvent event) {}

        void maybe(@Observes(notifyObserver = Reception.IF_EXISTS) @Triggered("maybe") TriggerEvent event) {}

        void first(@Observes @Triggered("twice") TriggerEvent event) {}

        void second(@Observes @Triggered("twice") TriggerEvent event) {}
    }

    @SessionScoped
    @SuppressWarnings("serial")
    static class InASession implements Serializable {
        void on(@Observes @Triggered("session") TriggerEvent event) {}
    }
}
