package dev.waybill.engine.network.protocol;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.engine.network.protocol.Simulation.Restores;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** {@code -Dsimulation.seeds=N} runs more histories of each kind, and {@code -Dsimulation.first=SEED} begins with one that failed. */
class TransferSimulationTest {
    private static final long FIRST = Long.getLong("simulation.first", 1);
    private static final long SEEDS = Long.getLong("simulation.seeds", 1000);

    @Test
    void throughCrashesAndABadNetworkEachArrivesOnceAndInOrderOrIsRefused() {
        forEachHistory(Restores.NONE, history -> {
            Set<Integer> delivered = Set.copyOf(history.destination.disk().delivered);
            requireOnceAndInOrder(history, history.expired);
            history.source
                    .disk()
                    .verdicts
                    .forEach((message, verdict) -> require(
                            delivered.contains(message)
                                    ? verdict.equals(Verdict.DELIVERED)
                                    : verdict.words().equals("No to " + message),
                            () -> message + " got " + verdict));
            assertThat(history.destination.losses).isEmpty();
        });
    }

    @Test
    void aRestoredSourceDoublesNothingAndHasNoNewMessageTakenForAnOld() {
        forEachHistory(Restores.SOURCE, history -> {
            Set<Integer> delivered = Set.copyOf(history.destination.disk().delivered);
            // One that was refused or given up before the restore is tried again after it.
            Set<Integer> free = new HashSet<>(history.expired);
            free.addAll(history.wiped);
            free.addAll(history.destination.refused);
            requireOnceAndInOrder(history, free);
            history.source
                    .disk()
                    .verdicts
                    .forEach((message, verdict) -> require(
                            delivered.contains(message)
                                    || (!verdict.equals(Verdict.DELIVERED) && free.contains(message)),
                            () -> message + " got " + verdict));
            assertThat(history.destination.losses).isEmpty();
        });
    }

    @Test
    void whatARestoredDestinationHasLostIsInAReportedGapUnlessItRefusedThatSince() {
        forEachHistory(Restores.DESTINATION, history -> {
            List<Integer> delivered = history.destination.disk().delivered;
            Set<Integer> there = Set.copyOf(delivered);
            assertThat(there.size()).isEqualTo(delivered.size());
            history.source.disk().verdicts.forEach((message, verdict) -> {
                long number = history.source.disk().numbers.get(message);
                // An answer from before the restore can overtake the refusal of a repeat after it.
                require(
                        there.contains(message)
                                || history.destination.disk().refused.contains(message)
                                || !verdict.equals(Verdict.DELIVERED)
                                || history.destination.losses.stream()
                                        .anyMatch(loss -> loss.first() <= number
                                                && number <= loss.end().number()),
                        () -> message + " is lost unreported");
            });
        });
    }

    private static void requireOnceAndInOrder(Simulation history, Set<Integer> mayBeLate) {
        List<Integer> delivered = history.destination.disk().delivered;
        assertThat(Set.copyOf(delivered).size()).as("different messages").isEqualTo(delivered.size());
        assertThat(delivered.stream()
                        .filter(message -> !mayBeLate.contains(message))
                        .toList())
                .isSorted();
    }

    private static void require(boolean holds, Supplier<String> otherwise) {
        if (!holds) {
            throw new AssertionError(otherwise.get());
        }
    }

    private static void forEachHistory(Restores kind, Consumer<Simulation> check) {
        long delivered = 0;
        long faults = 0;
        for (long seed = FIRST; seed < FIRST + SEEDS; seed++) {
            var history = new Simulation(seed, kind);
            try {
                history.run();
                require(history.isSettled(), () -> "It never settled");
                IntStream.range(0, history.sent)
                        .forEach(message -> require(
                                history.source.disk().verdicts.containsKey(message)
                                        || history.expired.contains(message)
                                        || history.wiped.contains(message),
                                () -> message + " has vanished"));
                check.accept(history);
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("Seed " + seed + ": " + e, e);
            }
            delivered += history.destination.disk().delivered.size();
            faults += Math.min(history.restores, history.repeats);
        }
        assertThat(delivered).isGreaterThan(10 * SEEDS);
        assertThat(faults).isGreaterThanOrEqualTo(SEEDS);
    }
}
