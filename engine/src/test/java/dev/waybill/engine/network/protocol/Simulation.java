package dev.waybill.engine.network.protocol;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.stream.IntStream;

/**
 * One seeded history of a stream, on the real {@link Dispatcher} and {@link Intake}. The way between them loses, repeats, delays and
 * reorders, as routing nodes and mail can. Then the faults end, and all must settle.
 */
final class Simulation {
    enum Restores {
        /** The destination forgets its ids too, which shows that the numbers alone suffice. */
        NONE,
        SOURCE,
        DESTINATION
    }

    private static final int CALM_STEPS = 20_000;

    final SimulatedSource source;
    final SimulatedDestination destination;

    /** Those that expired in transit, and so may arrive late or never. */
    final Set<Integer> expired = new HashSet<>();

    /** Those that a restore took from the source. */
    final Set<Integer> wiped = new HashSet<>();

    int sent;
    int restores;
    int repeats;

    private final Random chance;
    private final Restores kind;
    private final List<Object> underWay = new ArrayList<>();
    private final List<Object> recorded = new ArrayList<>();

    /** Several are servers that share the store. */
    private final List<Dispatcher<Integer>> processes = new ArrayList<>();

    private SimulatedSource.Disk sourceBackup = new SimulatedSource.Disk();
    private SimulatedDestination.Disk destinationBackup = new SimulatedDestination.Disk();
    private double losses;
    private double disorder;
    private boolean cut;
    private long now;
    private long wallClock = 1_700_000_000_000L;

    Simulation(long seed, Restores kind) {
        chance = new Random(new SplittableRandom(seed).nextLong());
        this.kind = kind;
        source = new SimulatedSource(chance);
        destination = new SimulatedDestination(chance);
        for (int left = chance.nextInt(4) == 0 ? 2 : 1; left > 0; left--) {
            processes.add(start());
        }
    }

    void run() {
        losses = rate(0.4);
        disorder = rate(0.8);
        source.crashes = rate(0.2);
        destination.crashes = rate(0.2);
        destination.refusals = rate(0.5);
        // A few are long enough to pass the limits on remembered runs and refusals.
        for (int left = chance.nextInt(100) == 0 ? 6000 : 300; left > 0; left--) {
            if (chance.nextInt(5) == 0) {
                source.disk().waiting.add(sent++);
            }
            if (chance.nextInt(6) == 0) {
                fault();
            }
            step();
        }
        losses = disorder = source.crashes = destination.crashes = 0;
        destination.room = Integer.MAX_VALUE;
        cut = false;
        for (int left = CALM_STEPS; left > 0 && !isSettled(); left--) {
            step();
        }
        // The destination's start is heard of, as it is through the directory.
        processes.forEach(process -> process.expectAnswers(now));
        do {
            step();
        } while ((!underWay.isEmpty() && isDrained()) || processes.stream().anyMatch(Dispatcher::isCheckDue));
    }

    boolean isSettled() {
        return isDrained() && underWay.isEmpty();
    }

    private boolean isDrained() {
        return source.disk().waiting.isEmpty() && source.disk().inTransit.isEmpty();
    }

    private double rate(double most) {
        return chance.nextInt(3) == 0 ? 0 : chance.nextDouble() * most;
    }

    private Dispatcher<Integer> start() {
        return new Dispatcher<>(source.open(), above -> Position.runAbove(above, wallClock + now, chance));
    }

    private void fault() {
        int process = chance.nextInt(processes.size());
        switch (chance.nextInt(12)) {
            case 0 -> processes.set(process, start());
            case 1 -> {
                switch (chance.nextInt(3)) {
                    case 0 -> processes.get(process).onFailedCall(now);
                    case 1 -> processes.get(process).askAgain();
                    default -> processes.get(process).expectAnswers(now);
                }
            }
            case 2 -> cut = chance.nextInt(3) == 0;
            case 3 -> destination.room = chance.nextBoolean() ? chance.nextInt(3) : Integer.MAX_VALUE;
            case 4 -> expireOne();
            case 5 -> now += chance.nextInt(20) == 0 ? Duration.ofDays(40).toMillis() : chance.nextInt(400_000);
            case 6 -> wallClock += chance.nextInt(20_000_000) - 10_000_000;
            case 7, 8 -> {
                if (!recorded.isEmpty()) {
                    repeats++;
                    underWay.add(recorded.get(chance.nextInt(recorded.size())));
                }
            }
            case 9 -> {
                sourceBackup = source.disk().copy();
                destinationBackup = destination.disk().copy();
            }
            default -> restorePerhaps();
        }
    }

    private void expireOne() {
        List<Position> held = List.copyOf(source.disk().inTransit.keySet());
        if (!held.isEmpty()) {
            expired.add(source.disk().inTransit.remove(held.get(chance.nextInt(held.size()))));
        }
    }

    private void restorePerhaps() {
        boolean reinstalled = chance.nextInt(4) == 0;
        if (kind == Restores.NONE) {
            destination.disk().keys.clear();
        } else if (chance.nextInt(5) > 0) {
            return;
        } else if (kind == Restores.DESTINATION) {
            destination.restore(reinstalled ? new SimulatedDestination.Disk() : destinationBackup);
        } else {
            source.restore(reinstalled ? new SimulatedSource.Disk() : sourceBackup);
            SimulatedSource.Disk disk = source.disk();
            IntStream.range(0, sent)
                    .filter(message -> !disk.numbers.containsKey(message) && !disk.waiting.contains(message))
                    .forEach(wiped::add);
            // A database can fail over under a process that goes on.
            if (chance.nextBoolean()) {
                processes.replaceAll(old -> start());
            }
        }
        restores++;
    }

    private void step() {
        now += chance.nextInt(1000);
        int process = chance.nextInt(processes.size());
        try {
            post(processes.get(process).next(now, !cut));
            for (int left = chance.nextInt(4); left > 0 && !cut && !underWay.isEmpty(); left--) {
                Object parcel = underWay.remove(chance.nextDouble() < disorder ? chance.nextInt(underWay.size()) : 0);
                if (parcel instanceof Answer answer) {
                    processes.get(process).onAnswer(answer, now);
                } else {
                    post(destination.take(shipment(parcel), now));
                }
            }
        } catch (SimulatedSource.Crash crash) {
            // Or the commit's outcome is unknown, and the process lives on.
            if (chance.nextBoolean()) {
                processes.set(process, start());
            }
        }
    }

    private void post(Object parcel) {
        if (parcel != null) {
            recorded.add(parcel);
            if (chance.nextDouble() >= losses) {
                underWay.add(parcel);
            }
        }
    }

    @SuppressWarnings("unchecked") // No other kind is posted.
    private static Shipment<Integer> shipment(Object parcel) {
        return (Shipment<Integer>) parcel;
    }
}
