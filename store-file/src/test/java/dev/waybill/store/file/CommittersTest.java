package dev.waybill.store.file;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CommittersTest {
    private static final long SYNC_NANOS = 800_000;

    private final Thread sender = new Thread(() -> {});
    private final Thread consumer = new Thread(() -> {});
    private long now;
    private final Committers committers = new Committers(() -> now);

    @Test
    void aLoneThreadIsNeverHeldHoweverManyCommitsItsLastSyncHad() {
        for (int commits : List.of(1, 5, 1, 2, 1)) {
            Stream.generate(() -> sender).limit(commits).forEach(committers::arrive);
            assertThat(committers.holdNanos()).isZero();
            sync();
        }
    }

    @Test
    void threadsThatTakeTurnsOneAtATimeAreNeverHeld() {
        for (Thread thread : List.of(sender, consumer, sender, consumer)) {
            committers.arrive(thread);
            assertThat(committers.holdNanos()).isZero();
            sync();
        }
    }

    @Test
    void oneWhoJustMissedASyncWaitsForItsThreadsToComeBack() {
        committers.arrive(sender);
        sync(consumer);

        assertThat(committers.holdNanos()).isEqualTo(SYNC_NANOS);
        assertThat(committers.arrive(sender)).isTrue();
        assertThat(committers.holdNanos()).isZero();
    }

    @Test
    void aHoldEndsOneSyncsTimeAfterTheLastSyncAndThoseWhoLeftAreNotExpectedAgain() {
        committers.arrive(sender);
        committers.arrive(consumer);
        sync();

        assertThat(committers.arrive(sender)).isFalse();
        now += SYNC_NANOS - 1;
        assertThat(committers.holdNanos()).isEqualTo(1);
        now++;
        assertThat(committers.holdNanos()).isZero();
        sync();
        assertThat(committers.arrive(sender)).isTrue();
    }

    @Test
    void holdsThatNeverPayBecomeRare() {
        int holds = 0;
        for (int round = 0; round < 1000; round++) {
            // Each time another thread just misses the sync, and the one in it does not come back.
            if (committers.holdNanos() > 0) {
                holds++;
                now += committers.holdNanos();
            }
            sync(new Thread(() -> {}));
        }

        assertThat(holds).isBetween(1, 50);
    }

    private void sync(Thread... meanwhile) {
        committers.syncBegins();
        Stream.of(meanwhile).forEach(committers::arrive);
        now += SYNC_NANOS;
        committers.syncEnded();
    }
}
