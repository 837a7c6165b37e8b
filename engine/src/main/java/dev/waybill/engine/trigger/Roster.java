package dev.waybill.engine.trigger;

import dev.waybill.api.trigger.TriggerStatus;
import dev.waybill.api.trigger.TriggerStatus.State;
import dev.waybill.engine.Every;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.store.Patience;
import dev.waybill.engine.store.Peers;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Which nodes run each trigger, and how it fares there. */
final class Roster {
    /** Nodes of different versions may run together, so a new format needs a new subject. */
    private static final String SUBJECT = "triggers 1";

    private static final Duration REST = Duration.ofSeconds(1);

    private final Peers peers;
    private final Every round;
    private boolean hasPosted;

    /** The error is as anyone may see it. */
    private record Shift(
            boolean onDuty,
            State state,
            long handled,
            long failures,
            @Nullable String error,
            @Nullable Long errorAt) {}

    Roster(Peers peers, InstantSource clock) {
        this.peers = peers;
        round = new Every(1_000, clock);
    }

    /** Only the housekeeper calls it. */
    void tick(Collection<Runner> runners) {
        if ((runners.isEmpty() && !hasPosted) || !round.isDue()) {
            return;
        }
        List<Runner> standingBy = runners.stream().filter(Runner::isStandingBy).toList();
        Map<String, Integer> taken =
                peers.holds(standingBy.stream().map(runner -> runner.post.name).toList());
        standingBy.stream()
                .filter(runner -> !taken.containsKey(runner.post.name)
                        || !runner.definition().runsOnOneNode())
                .forEach(Runner::nudge);
        var out = new Encoder();
        for (Runner runner : runners) {
            TriggerStatus status = runner.status(false, true);
            out.putString(status.trigger().name())
                    .putBoolean(runner.post.isHeld())
                    .putString(status.state().name())
                    .putLong(status.handled())
                    .putLong(status.failures())
                    .putValue(status.lastError())
                    .putValue(
                            status.lastErrorAt() == null
                                    ? null
                                    : status.lastErrorAt().toEpochMilli());
        }
        peers.post(SUBJECT, out.toBytes());
        hasPosted = true;
    }

    /** Gives what makes a runner's own status that of all the nodes. */
    BiFunction<Runner, TriggerStatus, TriggerStatus> read() {
        Map<String, List<Shift>> shifts = new HashMap<>();
        for (byte[] report : peers.reports(SUBJECT)) {
            for (var in = new Decoder(report); in.hasMore(); ) {
                shifts.computeIfAbsent(in.getString(), name -> new ArrayList<>())
                        .add(new Shift(
                                in.getBoolean(),
                                in.getEnum(State.class),
                                in.getLong(),
                                in.getLong(),
                                in.getOptional(String.class),
                                in.getOptional(Long.class)));
            }
        }
        return (runner, own) ->
                merge(runner, own, shifts.getOrDefault(own.trigger().name(), List.of()));
    }

    /** Waits briefly for all nodes to close a stopped trigger's consumer, so that its queue can be deleted next. */
    void awaitRest(String trigger) {
        var patience = new Patience(REST);
        boolean waits = peers.isShared();
        while (waits) {
            waits = peers.holds(Post.nameFor(trigger)) > 0 && patience.pause();
        }
    }

    private static TriggerStatus merge(Runner runner, TriggerStatus own, List<Shift> others) {
        boolean decidesHere = own.state() == State.DISABLED || runner.post.isHeld();
        Optional<Shift> elsewhere = others.stream()
                .filter(shift -> !decidesHere && shift.onDuty() && shift.state() != State.DISABLED)
                .min(Comparator.comparing(Shift::state));
        return new TriggerStatus(
                own.trigger(),
                own.owner(),
                elsewhere.map(Shift::state).orElse(own.state()),
                own.handled() + others.stream().mapToLong(Shift::handled).sum(),
                own.failures() + others.stream().mapToLong(Shift::failures).sum(),
                elsewhere.isEmpty() ? own.lastError() : elsewhere.get().error(),
                elsewhere.isEmpty()
                        ? own.lastErrorAt()
                        : elsewhere
                                .map(Shift::errorAt)
                                .map(Instant::ofEpochMilli)
                                .orElse(null));
    }
}
