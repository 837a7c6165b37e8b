package dev.waybill.trials.simulation;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.Options;
import dev.waybill.engine.TestXid;
import dev.waybill.engine.delivery.Delivery;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.delivery.XaBranches;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.Message;
import dev.waybill.security.Principal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.SplittableRandom;
import javax.transaction.xa.XAException;
import javax.transaction.xa.Xid;

/** Takes an engine and the {@link Model} through the steps that one seed gives, and fails where they differ. */
final class History {
    private static final int STEPS = 120;
    private static final int MOST_OPEN = 3;
    private static final long XA_TIMEOUT_MILLIS = 6050;

    private final List<String> steps = new ArrayList<>();
    private final Model model = new Model();
    private final List<Unit> units = new ArrayList<>();
    private final List<Unit.Taken> loose = new ArrayList<>();
    private final List<Xid> timedOut = new ArrayList<>();
    private final Map<String, Long> counts;
    private final Rig rig;
    private final long seed;
    private final long start;
    private final SplittableRandom chance;
    private final Scene scene;
    private int serial;
    private boolean housekept;

    /** @param counts gains the steps of each kind */
    History(Rig rig, long seed, Map<String, Long> counts) {
        this.rig = rig;
        this.seed = seed;
        this.counts = counts;
        start = rig.now;
        chance = new SplittableRandom(seed);
        scene = new Scene(rig, seed);
    }

    /** Returns its steps. */
    List<String> run() {
        try {
            for (int i = 0; i < STEPS; i++) {
                step();
            }
            finish();
            return steps;
        } catch (AssertionError | RuntimeException | XAException e) {
            throw new AssertionError("Seed " + seed + " fails after these steps:\n" + String.join("\n", steps), e);
        }
    }

    private void step() throws XAException {
        int roll = chance.nextInt(200);
        if (roll < 60) {
            send(anyOpenUnitOrNone());
        } else if (roll < 115) {
            receive(pick(Scene.QUEUES), anyOpenUnitOrNone());
        } else if (roll < 140 && !loose.isEmpty()) {
            settle(loose.remove(chance.nextInt(loose.size())));
        } else if (roll < 155 && units.size() < MOST_OPEN) {
            begin();
        } else if (roll < 178 && !units.isEmpty()) {
            advance(pick(units));
        } else if (roll < 195) {
            pass(100L * chance.nextInt(1, 20));
        } else if (roll < 199) {
            compare();
        } else {
            restart(chance.nextBoolean());
        }
    }

    private void send(Unit unit) {
        String to = pick(List.of("a", "a", "b", Scene.TOPIC));
        var sent = new Model.Sent(
                "m" + ++serial,
                to.equals(Scene.TOPIC) ? Scene.QUEUES.subList(2, 4) : List.of(to),
                pick(List.of(0, 4, 4, 9)),
                chance.nextInt(3) == 0 ? pick(List.of("g", "h")) : null,
                chance.nextInt(5) == 0 ? someTimeAhead(30) : 0,
                chance.nextInt(6) == 0 ? someTimeAhead(80) : 0);
        String key = unit == null && to.equals("a") && chance.nextInt(3) == 0 ? "key" + chance.nextInt(3) : null;
        Message message = messageOf(sent, scene.address(to), key);
        note("send", sent.since(start) + " key " + key + " in " + units.indexOf(unit));
        if (unit != null) {
            rig.engine.send(Scene.APP, null, message, unit.work).await();
            unit.sends.add(sent);
            return;
        }
        Fault fault =
                attempt(() -> rig.engine.send(Scene.APP, null, message, null).await());
        if (fault.takesEffect && (key == null || model.isKeyFree(key, rig.now))) {
            model.add(sent);
            if (key != null) {
                model.takeKey(key, rig.now);
            }
        }
        survive(fault);
    }

    /** Returns whether there was one. */
    private boolean receive(String queue, Unit unit) {
        keepHouse();
        boolean bean = chance.nextBoolean();
        int deadBefore = model.dead.size();
        Model.Item expected = model.receive(queue, rig.now);
        housekept = model.dead.size() == deadBefore;
        steps.add("receive from %s in %d, bean %s: %s"
                .formatted(queue, units.indexOf(unit), bean, expected == null ? null : expected.sent.text()));
        Delivery delivery = receiveNow(scene.receiver(queue, bean));
        assertThat(delivery == null ? null : Scene.textOf(delivery.takeMessage()))
                .isEqualTo(expected == null ? null : expected.sent.text());
        if (delivery == null) {
            return false;
        }
        counts.merge("receive", 1L, Long::sum);
        assertThat(delivery.deliveryCount()).as("its delivery count").isEqualTo(expected.deliveries);
        if (unit == null) {
            delivery.handOver();
        } else {
            unit.work.handOver(delivery);
        }
        var taken = new Unit.Taken(delivery, expected, bean, chance.nextInt(12) == 0 && delivery.reject("No"));
        (unit == null ? loose : unit.receives).add(taken);
        return true;
    }

    private void settle(Unit.Taken taken) {
        var alone = new Unit(null, null);
        alone.receives.add(taken);
        if (chance.nextInt(5) < 2) {
            note("release", taken.item().sent.text());
            taken.delivery().release();
            alone.rollBackIn(model, rig.now);
            return;
        }
        note("acknowledge", taken.item().sent.text() + ", rejected " + taken.rejected());
        Fault fault = attempt(() -> taken.delivery().acknowledge().await());
        if (!fault.isCrash()) {
            taken.delivery().release();
        }
        conclude(alone, fault);
    }

    private void begin() throws XAException {
        if (chance.nextBoolean()) {
            note("begin", "");
            units.add(new Unit(rig.engine.begin(), null));
            return;
        }
        var xid = new TestXid(++serial);
        boolean timed = chance.nextBoolean();
        note("xa begin", "timed " + timed);
        var unit = new Unit(branches().begin(xid, Duration.ofMillis(timed ? XA_TIMEOUT_MILLIS : 0)), xid);
        unit.deadline = timed ? rig.now + XA_TIMEOUT_MILLIS : Long.MAX_VALUE;
        units.add(unit);
    }

    private void advance(Unit unit) throws XAException {
        boolean commit = chance.nextInt(10) < 7;
        if (unit.prepared) {
            decide(unit, commit);
            return;
        }
        if (unit.xid != null) {
            branches().leave(unit.xid, true, XaBranches.Leaving.DONE);
        }
        if (commit && unit.xid != null && !unit.isEmpty() && chance.nextInt(4) > 0) {
            prepare(unit);
            return;
        }
        note(commit ? "commit" : "rollback", "" + units.indexOf(unit));
        units.remove(unit);
        if (commit) {
            conclude(
                    unit,
                    attempt(
                            unit.xid == null
                                    ? unit.work::commit
                                    : () -> branches().commitOnePhase(unit.xid)));
        } else {
            rig.attempt(
                    Fault.NONE,
                    unit.xid == null ? unit.work::rollback : () -> branches().rollback(unit.xid));
            unit.rollBackIn(model, rig.now);
        }
    }

    private void prepare(Unit unit) {
        note("xa prepare", "" + units.indexOf(unit));
        Fault fault = attempt(() -> branches().prepare(unit.xid));
        unit.prepared = fault.takesEffect;
        if (!unit.prepared) {
            units.remove(unit);
            unit.refuseIn(model, fault, rig.now);
        }
        survive(fault);
    }

    /** As a transaction manager does, it repeats an outcome that the store did not take. */
    private void decide(Unit unit, boolean commit) {
        note(commit ? "xa commit" : "xa rollback", "" + units.indexOf(unit));
        Rig.Work outcome = commit
                ? () -> branches().commitPrepared(unit.xid)
                : () -> branches().rollback(unit.xid);
        Fault fault = attempt(outcome);
        if (!fault.takesEffect && !fault.isCrash()) {
            fault = rig.attempt(Fault.NONE, outcome);
        }
        if (fault.takesEffect) {
            units.remove(unit);
            unit.recovered |= fault.isCrash();
            if (commit) {
                unit.commitIn(model);
            } else {
                unit.rollBackIn(model, rig.now);
            }
        }
        survive(fault);
    }

    private void conclude(Unit unit, Fault fault) {
        if (fault.takesEffect) {
            unit.commitIn(model);
        } else {
            unit.refuseIn(model, fault, rig.now);
        }
        survive(fault);
    }

    private void pass(long millis) {
        note("time", millis + " ms");
        rig.now += millis;
        for (Unit unit : List.copyOf(units)) {
            if (!unit.prepared && unit.deadline <= rig.now) {
                note("xa time-out", "" + units.indexOf(unit));
                timedOut.add(unit.xid);
                units.remove(unit);
                unit.rollBackIn(model, rig.now);
            }
        }
        keepHouse();
    }

    private void restart(boolean crash) {
        note(crash ? "crash" : "restart", "");
        rig.restart(crash);
        scene.forgetConsumers();
        loose.forEach(taken -> taken.item().held = false);
        loose.clear();
        units.stream()
                .filter(unit -> !unit.prepared)
                .forEach(unit -> unit.refuseIn(model, Fault.CRASH_BEFORE, rig.now));
        units.removeIf(unit -> !unit.prepared);
        units.forEach(unit -> unit.recovered = true);
        rig.attempt(
                Fault.NONE,
                () -> assertThat(branches().inDoubt())
                        .map(xid -> new TestXid(Byte.toUnsignedInt(xid.getGlobalTransactionId()[3])))
                        .containsExactlyInAnyOrderElementsOf(
                                units.stream().map(unit -> (TestXid) unit.xid).toList()));
        compare();
    }

    private void compare() {
        keepHouse();
        for (String queue : Scene.QUEUES) {
            assertThat(scene.depth(queue)).as("the depth of " + queue).isEqualTo(model.depth(queue));
        }
        assertThat(scene.deadLetters()).as("the dead letters").containsExactlyInAnyOrderElementsOf(model.dead);
    }

    /** Every message that is owed must come out, and no other. */
    private void finish() throws XAException {
        while (Scene.QUEUES.stream().anyMatch(queue -> model.depth(queue) > 0) || !units.isEmpty()) {
            while (!units.isEmpty()) {
                advance(units.get(0));
            }
            while (!loose.isEmpty()) {
                settle(loose.remove(0));
            }
            pass(1000);
            for (String queue : Scene.QUEUES) {
                while (receive(queue, null)) {
                    Unit.Taken taken = loose.remove(0);
                    taken.delivery().acknowledge().await();
                    taken.consumeIn(model);
                    housekept = false;
                }
            }
        }
        for (Xid late : timedOut) {
            assertThatThrownBy(() -> branches().leave(late, true, XaBranches.Leaving.DONE))
                    .isInstanceOf(XAException.class);
            assertThatThrownBy(() -> branches().commitOnePhase(late)).isInstanceOf(XAException.class);
        }
        compare();
        assertThat(scene.journal()).as("the journal").isEqualTo(scene.hasJournal ? model.consumedFrom("b") : List.of());
        scene.delete();
    }

    private Fault attempt(Rig.Work work) {
        int roll = chance.nextInt(200);
        Fault fault = rig.attempt(
                roll < 8
                        ? Fault.AWAY
                        : roll < 16
                                ? Fault.FULL
                                : roll < 17 ? Fault.CRASH_BEFORE : roll < 18 ? Fault.CRASH_AFTER : Fault.NONE,
                work);
        if (fault != Fault.NONE) {
            note("failed write", fault.name());
        }
        return fault;
    }

    private void survive(Fault fault) {
        if (fault.isCrash()) {
            restart(true);
        } else if (fault == Fault.FULL) {
            // They have paused.
            scene.closeConsumers();
        }
    }

    private void keepHouse() {
        while (!housekept) {
            int deadBefore = model.dead.size();
            rig.engine.catchUp();
            model.expire(rig.now);
            // An expiry can uncover a delayed message of its group, which the next round makes ready.
            housekept = model.dead.size() == deadBefore;
        }
    }

    private Message messageOf(Model.Sent sent, Address to, String key) {
        Map<String, Object> properties = new HashMap<>();
        properties.put(Message.GROUP_ID, sent.group());
        properties.put(Options.DUPLICATE_KEY, key);
        properties.values().removeIf(Objects::isNull);
        // A large body is stored in pieces.
        String padding = " ".repeat(chance.nextInt(40) == 0 ? 40_000 : 0);
        return new Message(
                "ID:" + seed + "-" + sent.text(),
                to,
                rig.now,
                Math.max(rig.now, sent.dueAt()),
                sent.expiresAt(),
                sent.priority(),
                true,
                null,
                null,
                null,
                properties,
                new Body(Body.Type.TEXT, (sent.text() + padding).getBytes(UTF_8)));
    }

    private long someTimeAhead(int mostTenths) {
        return rig.now + 100L * chance.nextInt(mostTenths) + 50;
    }

    private Unit anyOpenUnitOrNone() {
        List<Unit> open = units.stream().filter(unit -> !unit.prepared).toList();
        return open.isEmpty() || chance.nextBoolean() ? null : pick(open);
    }

    private XaBranches branches() {
        return rig.engine.branches(Principal.OWNER);
    }

    private <T> T pick(List<T> choices) {
        return choices.get(chance.nextInt(choices.size()));
    }

    private void note(String kind, String detail) {
        steps.add(kind + " " + detail);
        counts.merge(kind, 1L, Long::sum);
        housekept = false;
    }

    private static Delivery receiveNow(Receiver receiver) {
        try {
            return receiver.receive(0);
        } catch (InterruptedException e) {
            throw new AssertionError(e);
        }
    }
}
