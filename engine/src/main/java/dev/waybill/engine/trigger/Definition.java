package dev.waybill.engine.trigger;

import dev.waybill.api.trigger.Condition;
import dev.waybill.api.trigger.Rule;
import dev.waybill.api.trigger.Trigger;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.security.Principal;
import java.util.List;
import java.util.stream.Collectors;

/** A trigger as it is stored. The owner has no proof of a sign-in, since the trigger outlasts one. */
record Definition(Trigger trigger, Principal owner) {
    private static final int FORMAT = 1;

    static Definition decode(byte[] stored) {
        return new Decoder(stored).expectVersion(FORMAT, "trigger").checked(Definition::read);
    }

    private static Definition read(Decoder in) {
        var owner = new Principal(in.getEnum(Principal.Kind.class), in.getString());
        return new Definition(
                new Trigger(
                        in.getString(),
                        in.getString(),
                        in.getEnum(Trigger.Mode.class),
                        in.getAll(Definition::getRule),
                        in.getInt(),
                        in.getBoolean()),
                owner);
    }

    byte[] encode() {
        var out = new Encoder().putByte(FORMAT).putString(owner.kind().name()).putString(owner.name());
        out.putString(trigger.name())
                .putString(trigger.queue())
                .putString(trigger.mode().name())
                .putInt(trigger.rules().size());
        for (Rule rule : trigger.rules()) {
            out.putInt(rule.conditions().size());
            rule.conditions()
                    .forEach(condition -> out.putString(condition.kind().name()).putString(condition.text()));
            out.putString(rule.action().name()).putString(rule.target());
        }
        return out.putInt(trigger.concurrency()).putBoolean(isEnabled()).toBytes();
    }

    boolean isEnabled() {
        return !Boolean.FALSE.equals(trigger.enabled());
    }

    boolean isConsumer() {
        return isEnabled() && trigger.mode() == Trigger.Mode.RECEIVE;
    }

    /** Every node that peeks would fire for each message, and a serialized trigger has one message at a time. */
    boolean runsOnOneNode() {
        return trigger.mode() == Trigger.Mode.PEEK || trigger.concurrency() == 1;
    }

    Definition withEnabled(boolean enabled) {
        return new Definition(trigger.withEnabled(enabled), owner);
    }

    boolean isOwnedBy(Principal principal) {
        return owner.name().equalsIgnoreCase(principal.name());
    }

    /** For the audit trail: where messages go. It leaves out the conditions, which may quote content. */
    String summary() {
        return trigger.rules().stream()
                .map(rule -> rule.action() + " " + rule.target())
                .distinct()
                .collect(Collectors.joining(
                        ", ",
                        "%s %s as %s%s: "
                                .formatted(trigger.mode(), trigger.queue(), owner, isEnabled() ? "" : ", disabled"),
                        ""));
    }

    private static Rule getRule(Decoder in) {
        List<Condition> conditions =
                in.getAll(one -> new Condition(one.getEnum(Condition.Kind.class), one.getString()));
        return new Rule(conditions, in.getEnum(Rule.Action.class), in.getString());
    }
}
