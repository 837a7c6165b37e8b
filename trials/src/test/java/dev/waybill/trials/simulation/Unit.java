package dev.waybill.trials.simulation;

import dev.waybill.engine.delivery.Delivery;
import dev.waybill.engine.delivery.Transaction;
import java.util.ArrayList;
import java.util.List;
import javax.transaction.xa.Xid;

/** A transaction, local or XA, and what it will do to the model. */
final class Unit {
    final Transaction work;

    /** Null for a local one. */
    final Xid xid;

    final List<Model.Sent> sends = new ArrayList<>();
    final List<Taken> receives = new ArrayList<>();

    /** When an XA branch that is not prepared rolls back by itself. */
    long deadline = Long.MAX_VALUE;

    boolean prepared;

    /** Whether it was prepared before a restart. */
    boolean recovered;

    /** A message in a consumer's hands. */
    record Taken(Delivery delivery, Model.Item item, boolean byBean, boolean rejected) {
        void consumeIn(Model model) {
            if (rejected) {
                model.bury(item);
            } else {
                model.consume(item);
            }
        }
    }

    Unit(Transaction work, Xid xid) {
        this.work = work;
        this.xid = xid;
    }

    boolean isEmpty() {
        return sends.isEmpty() && receives.isEmpty();
    }

    void commitIn(Model model) {
        receives.forEach(taken -> taken.consumeIn(model));
        sends.forEach(model::add);
    }

    void rollBackIn(Model model, long now) {
        for (Taken taken : receives) {
            if (recovered) {
                taken.item().held = false;
            } else {
                model.fail(taken.item(), taken.byBean(), now);
            }
        }
    }

    /** The store did not take it. A lack of room is no fault of the messages. */
    void refuseIn(Model model, Fault fault, long now) {
        if (fault == Fault.FULL) {
            receives.forEach(taken -> model.refund(taken.item()));
        } else if (fault.isCrash()) {
            receives.forEach(taken -> taken.item().held = false);
        } else {
            rollBackIn(model, now);
        }
    }
}
