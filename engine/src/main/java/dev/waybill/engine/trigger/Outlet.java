package dev.waybill.engine.trigger;

import dev.waybill.engine.message.Message;
import java.util.Map;
import java.util.function.Predicate;

/** Where a rule takes a message out of the engine: a handler or a webhook. It may block. */
@FunctionalInterface
public interface Outlet {
    /** An outcome's text follows a subject such as "The webhook 'crm'". */
    Outcome deliver(Firing firing);

    /**
     * A message for an outlet.
     *
     * @param attempt 1 for the first
     * @param reject is given a reason to make it a dead letter, and returns whether that can be
     */
    record Firing(
            String trigger,
            String queue,
            Message message,
            Map<String, Object> engineProperties,
            int attempt,
            Predicate<String> reject) {}
}
