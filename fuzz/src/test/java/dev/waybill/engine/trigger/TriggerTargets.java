package dev.waybill.engine.trigger;

import dev.waybill.api.trigger.Condition;
import dev.waybill.api.trigger.Rule;
import dev.waybill.api.trigger.Trigger;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.fuzz.Samples;
import dev.waybill.fuzz.Target;
import dev.waybill.security.Principal;

/** A trigger's record. */
public final class TriggerTargets {
    private TriggerTargets() {}

    public static Target<?> definition() {
        Trigger trigger = Trigger.receiving("t", "orders", Rule.forward("next").when(Condition.labelContains("x")));
        byte[] stored = new Definition(trigger, Principal.user("alice")).encode();
        return Target.stored(Definition::decode)
                .writtenBy(Definition::encode)
                .seeds(stored)
                .faults(
                        Samples.replace(stored, "alice", "Alice"),
                        Samples.replace(
                                stored,
                                new Encoder().putString("RECEIVE").putInt(1),
                                new Encoder().putString("RECEIVE").putInt(-1)));
    }
}
