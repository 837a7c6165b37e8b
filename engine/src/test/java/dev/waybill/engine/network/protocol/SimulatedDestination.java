package dev.waybill.engine.network.protocol;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Random;
import java.util.Set;

/** A destination's store and its one queue, which can be full and can refuse. */
final class SimulatedDestination {
    private final Random chance;
    private Disk disk = new Disk();

    /** Every message that it has ever refused, and every loss that it has ever reported, whatever was restored since. */
    final Set<Integer> refused = new HashSet<>();

    final List<Loss> losses = new ArrayList<>();

    double crashes;
    double refusals;
    int room = Integer.MAX_VALUE;

    /** Everything that a backup holds. */
    static final class Disk {
        final List<Integer> delivered = new ArrayList<>();
        final Set<Integer> keys = new HashSet<>();
        final Set<Integer> refused = new HashSet<>();
        byte[] intake = new Intake().encode();

        Disk copy() {
            var copy = new Disk();
            copy.delivered.addAll(delivered);
            copy.keys.addAll(keys);
            copy.refused.addAll(refused);
            copy.intake = intake;
            return copy;
        }
    }

    SimulatedDestination(Random chance) {
        this.chance = chance;
    }

    Disk disk() {
        return disk;
    }

    void restore(Disk backup) {
        disk = backup.copy();
    }

    /** Null if it crashed, before or after its commit. */
    Answer take(Shipment<Integer> shipment, long now) {
        List<Integer> batch = new ArrayList<>();
        List<Integer> turnedAway = new ArrayList<>();
        List<Loss> found = new ArrayList<>();
        Intake intake = Intake.decode(disk.intake);
        Answer answer = intake.take(
                shipment,
                new Intake.Dock<>() {
                    @Override
                    public boolean hasDelivered(Integer message) {
                        return disk.keys.contains(message);
                    }

                    @Override
                    public Verdict unload(Integer message) throws Intake.NotYet {
                        if (chance.nextDouble() < refusals) {
                            turnedAway.add(message);
                            return new Verdict(Verdict.Outcome.DENIED, "No to " + message);
                        } else if (batch.size() >= room) {
                            throw new Intake.NotYet("Full");
                        }
                        batch.add(message);
                        return Verdict.DELIVERED;
                    }

                    @Override
                    public void report(Loss loss) {
                        found.add(loss);
                    }
                },
                now);
        if (chance.nextDouble() < crashes) {
            return null;
        }
        disk.delivered.addAll(batch);
        disk.keys.addAll(batch);
        disk.refused.addAll(turnedAway);
        refused.addAll(turnedAway);
        disk.intake = intake.encode();
        losses.addAll(found);
        var wire = new Encoder();
        answer.encode(wire);
        return chance.nextDouble() < crashes ? null : Answer.decode(new Decoder(wire.toBytes()));
    }
}
