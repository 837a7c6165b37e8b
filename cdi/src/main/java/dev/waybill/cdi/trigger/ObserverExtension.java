package dev.waybill.cdi.trigger;

import dev.waybill.api.trigger.TriggerEvent;
import dev.waybill.api.trigger.Triggered;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.context.Dependent;
import jakarta.enterprise.context.RequestScoped;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.event.Reception;
import jakarta.enterprise.event.TransactionPhase;
import jakarta.enterprise.inject.spi.AfterBeanDiscovery;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.BeforeBeanDiscovery;
import jakarta.enterprise.inject.spi.DefinitionException;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.ObserverMethod;
import jakarta.enterprise.inject.spi.ProcessObserverMethod;
import jakarta.inject.Singleton;
import java.lang.annotation.Annotation;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import org.jspecify.annotations.Nullable;

/** Finds an application's {@link Triggered} observers. One that could miss a message, which would then be gone, fails the deployment. */
public class ObserverExtension implements Extension {
    /** CDI silently passes over an observer whose scope is not active. */
    private static final Set<Class<? extends Annotation>> SCOPES =
            Set.of(ApplicationScoped.class, RequestScoped.class, Dependent.class, Singleton.class);

    private final Map<String, ObserverMethod<TriggerEvent>> byHandler = new ConcurrentHashMap<>();
    private final Set<String> faults = new ConcurrentSkipListSet<>();

    void declareQualifier(@Observes BeforeBeanDiscovery event) {
        event.addQualifier(Triggered.class);
    }

    @SuppressWarnings("unchecked") // The observed type has just been checked.
    void note(@Observes ProcessObserverMethod<?, ?> event) {
        ObserverMethod<?> observer = event.getObserverMethod();
        for (Annotation qualifier : observer.getObservedQualifiers()) {
            if (qualifier instanceof Triggered triggered) {
                String name = triggered.value().strip().toLowerCase(Locale.ROOT);
                String fault = faultOf(observer);
                if (fault == null && byHandler.put(name, (ObserverMethod<TriggerEvent>) observer) != null) {
                    fault = "shares its name with another. Give each its own name, and its own rule";
                }
                if (fault != null) {
                    faults.add("The @Triggered(\"%s\") observer in %s %s"
                            .formatted(
                                    triggered.value(), observer.getBeanClass().getName(), fault));
                }
            }
        }
    }

    /** Leaves the observers as a bean, for {@link WebObservers}. */
    void handOver(@Observes AfterBeanDiscovery event, BeanManager beans) {
        if (!faults.isEmpty()) {
            event.addDefinitionError(new DefinitionException(String.join("\n", faults)));
        } else if (!byHandler.isEmpty()) {
            var observers = new Observers(Map.copyOf(byHandler), beans);
            event.addBean().types(Observers.class).createWith(context -> observers);
        }
    }

    private static @Nullable String faultOf(ObserverMethod<?> observer) {
        if (!observer.getObservedType().equals(TriggerEvent.class)) {
            return "must observe a TriggerEvent";
        } else if (observer.isAsync()
                || observer.getTransactionPhase() != TransactionPhase.IN_PROGRESS
                || observer.getReception() != Reception.ALWAYS) {
            return "must be a plain @Observes, since its outcome settles the message";
        } else if (observer.getDeclaringBean() != null
                && !SCOPES.contains(observer.getDeclaringBean().getScope())) {
            return "must be in a bean of the application, request, singleton or dependent scope";
        }
        return null;
    }
}
