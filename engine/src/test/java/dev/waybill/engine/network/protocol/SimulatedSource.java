package dev.waybill.engine.network.protocol;

import dev.waybill.engine.network.protocol.Backlog.Progress;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Random;
import java.util.TreeMap;

/** A source's store, which holds numbers for messages, and fails as a real one can. */
final class SimulatedSource {
    private final Random chance;
    private Disk disk = new Disk();

    /** How often a commit ends in a crash, before or after it is applied. */
    double crashes;

    static final class Crash extends RuntimeException {
        private static final long serialVersionUID = 1;
    }

    /** Everything that a backup holds. */
    static final class Disk {
        final Deque<Integer> waiting = new ArrayDeque<>();
        final NavigableMap<Position, Integer> inTransit = new TreeMap<>();
        final Map<Integer, Verdict> verdicts = new HashMap<>();
        final Map<Integer, Long> numbers = new HashMap<>();
        final List<Loss> losses = new ArrayList<>();
        Progress progress = Progress.NONE;

        Disk copy() {
            var copy = new Disk();
            copy.waiting.addAll(waiting);
            copy.inTransit.putAll(inTransit);
            copy.verdicts.putAll(verdicts);
            copy.numbers.putAll(numbers);
            copy.losses.addAll(losses);
            copy.progress = progress;
            return copy;
        }
    }

    SimulatedSource(Random chance) {
        this.chance = chance;
    }

    Disk disk() {
        return disk;
    }

    void restore(Disk backup) {
        disk = backup.copy();
    }

    /** One process's way to the store. Its shipments are of a few messages, so that there are many. */
    Backlog<Integer> open() {
        return new Backlog<>() {
            @Override
            public Progress progress() {
                return disk.progress;
            }

            @Override
            public int dispatch(Progress progress, Position first) {
                int count = Math.min(disk.waiting.size(), 1 + chance.nextInt(5));
                if (count > 0) {
                    commit(progress.withLast(first.plus(count - 1)), () -> {
                        for (int i = 0; i < count; i++) {
                            disk.numbers.put(disk.waiting.getFirst(), first.number() + i);
                            disk.inTransit.put(first.plus(i), disk.waiting.removeFirst());
                        }
                    });
                }
                return count;
            }

            @Override
            public boolean holds(Position position) {
                return disk.inTransit.containsKey(position);
            }

            @Override
            public List<Shipment.Item<Integer>> after(Position position, int most) {
                return disk.inTransit.tailMap(position, false).entrySet().stream()
                        .limit(Math.min(most, 1 + chance.nextInt(6)))
                        .map(one -> new Shipment.Item<>(one.getKey(), one.getValue()))
                        .toList();
            }

            @Override
            public List<Position> front(int most) {
                return disk.inTransit.keySet().stream()
                        .limit(Math.min(most, 1 + chance.nextInt(8)))
                        .toList();
            }

            @Override
            public boolean settle(Progress next, List<Verdict> verdicts) {
                if (chance.nextDouble() < crashes) {
                    return false;
                }
                commit(
                        next,
                        () -> verdicts.forEach(verdict -> disk.verdicts.put(
                                disk.inTransit.pollFirstEntry().getValue(), verdict)));
                return true;
            }

            @Override
            public void report(Progress next, Loss loss) {
                commit(next, () -> disk.losses.add(loss));
            }
        };
    }

    private void commit(Progress next, Runnable change) {
        crashPerhaps();
        change.run();
        disk.progress = next;
        crashPerhaps();
    }

    private void crashPerhaps() {
        if (chance.nextDouble() < crashes) {
            throw new Crash();
        }
    }
}
