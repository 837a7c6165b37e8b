package dev.waybill.cdi.trigger;

import dev.waybill.api.trigger.TriggerEvent;
import dev.waybill.api.trigger.TriggerHandler;
import jakarta.enterprise.context.control.RequestContextController;
import jakarta.enterprise.event.ObserverException;
import jakarta.enterprise.inject.Instance;
import jakarta.enterprise.inject.spi.BeanManager;
import jakarta.enterprise.inject.spi.ObserverMethod;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;

/** An application's observers, by their handlers' names. Each is called directly, so no observer of all events sees a message. */
record Observers(Map<String, ObserverMethod<TriggerEvent>> byHandler, BeanManager beans) {
    /**
     * Makes handlers of those that a WAR can see: in an EAR, not another WAR's.
     *
     * @param inContext runs a task on the caller's thread, with the WAR's names and class loader
     */
    Map<String, TriggerHandler> handlersFor(ClassLoader war, Executor inContext) {
        return byHandler.entrySet().stream()
                .filter(entry -> sees(war, entry.getValue().getBeanClass()))
                .collect(Collectors.toMap(
                        Map.Entry::getKey, entry -> event -> call(entry.getValue(), event, inContext)));
    }

    private void call(ObserverMethod<TriggerEvent> observer, TriggerEvent event, Executor inContext) throws Exception {
        var reached = new AtomicBoolean();
        try {
            inContext.execute(() -> {
                reached.set(true);
                notifyInRequest(observer, event);
            });
        } catch (ObserverException e) {
            throw e.getCause() instanceof Exception checked ? checked : e;
        } catch (IllegalStateException e) {
            if (reached.get()) {
                throw e;
            }
            // The server lends no context to an application that is still starting, or is stopping.
            event.message().notNow(String.valueOf(e.getMessage()));
        }
    }

    private void notifyInRequest(ObserverMethod<TriggerEvent> observer, TriggerEvent event) {
        Instance<RequestContextController> controllers = beans.createInstance().select(RequestContextController.class);
        RequestContextController request = controllers.get();
        request.activate();
        try {
            observer.notify(event);
        } finally {
            request.deactivate();
            controllers.destroy(request);
        }
    }

    private static boolean sees(ClassLoader loader, Class<?> type) {
        try {
            return Class.forName(type.getName(), false, loader).equals(type);
        } catch (ClassNotFoundException e) {
            return false;
        }
    }
}
