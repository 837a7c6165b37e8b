package dev.waybill.api.trigger;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.util.List;
import java.util.stream.Stream;

/**
 * One action, for the messages that meet all its conditions. With none, it is for every message.
 *
 * @param target the name of the handler, the queue or topic, or the webhook
 */
public record Rule(List<Condition> conditions, Action action, String target) {
    /** The property in which forwards count themselves, as an {@code int}. From 15 on a forward fails, which ends a loop. */
    public static final String FORWARDS = "WaybillForwards";

    private static final int MAX_CONDITIONS = 16;

    public enum Action {
        HANDLER,
        FORWARD,
        WEBHOOK;

        @Override
        public String toString() {
            return Spelling.of(this);
        }
    }

    public Rule {
        conditions = List.copyOf(conditions);
        target = target.strip();
        if (target.isEmpty()) {
            throw new WaybillException(ErrorCode.INVALID_SETTING, action + " is empty");
        }
        if (conditions.size() > MAX_CONDITIONS) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING, "A rule has at most " + MAX_CONDITIONS + " conditions");
        }
    }

    /** Calls the handler or CDI observer that the trigger's owner has under this name. */
    public static Rule handler(String name) {
        return new Rule(List.of(), Action.HANDLER, name);
    }

    /** Sends the message on to a queue, or to a topic that exists. */
    public static Rule forward(String destination) {
        return new Rule(List.of(), Action.FORWARD, destination);
    }

    /** Posts the message to a webhook that the server's own configuration lists under this name. */
    public static Rule webhook(String name) {
        return new Rule(List.of(), Action.WEBHOOK, name);
    }

    /** This rule with further conditions. */
    public Rule when(Condition... more) {
        return new Rule(Stream.concat(conditions.stream(), Stream.of(more)).toList(), action, target);
    }
}
