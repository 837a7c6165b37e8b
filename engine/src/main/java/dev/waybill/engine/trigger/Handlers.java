package dev.waybill.engine.trigger;

import dev.waybill.security.Names;
import dev.waybill.security.Principal;
import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/** The handlers that running code has registered. Each principal has names of its own, so none can take another's messages. */
final class Handlers {
    private record Registered(String owner, String name, Outlet outlet) {}

    private final Deque<Registered> latestFirst = new ConcurrentLinkedDeque<>();

    /** Returns what ends the registration, and waits for the calls under way. */
    Runnable register(Principal owner, String name, Outlet outlet) {
        var calls = new Calls();
        var registered = new Registered(Names.fold(owner.name()), name, firing -> {
            if (!calls.enter()) {
                return new Outcome.NotNow("is being withdrawn");
            }
            try {
                return outlet.deliver(firing);
            } finally {
                calls.leave();
            }
        });
        latestFirst.addFirst(registered);
        return () -> {
            latestFirst.remove(registered);
            calls.close();
        };
    }

    @Nullable
    Outlet find(Principal owner, String name) {
        String folded = Names.fold(owner.name());
        return latestFirst.stream()
                .filter(registered ->
                        registered.name().equals(name) && registered.owner().equals(folded))
                .map(Registered::outlet)
                .findFirst()
                .orElse(null);
    }
}
