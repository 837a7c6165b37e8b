package dev.waybill.engine.trigger;

import dev.waybill.api.trigger.TriggerStatus;
import dev.waybill.api.trigger.TriggerStatus.State;
import dev.waybill.engine.delivery.Pauses;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** How a trigger fares: its counts, its last failure, and its pause, from which it probes at growing intervals. */
final class Health {
    private static final Logger LOG = System.getLogger(Health.class.getName());
    private static final int MAX_SHOWN_CHARS = 2_000;

    private record Trouble(String forOthers, String forOwner, Instant at) {}

    private final String trigger;
    private final InstantSource clock;
    private long handled;
    private long failures;
    private @Nullable Trouble lastFailure;
    private @Nullable Trouble pause;
    private boolean pausedByAction;
    private long pauseMillis;
    private long probedAt;

    Health(String trigger, InstantSource clock) {
        this.trigger = trigger;
        this.clock = clock;
    }

    synchronized boolean isPaused() {
        return pause != null;
    }

    /** A clock that stepped back ends the wait, rather than stretch it. */
    synchronized boolean isProbeDue() {
        long elapsed = clock.millis() - probedAt;
        return elapsed < 0 || elapsed >= pauseMillis;
    }

    synchronized void pauseBeforeTaking(String reason) {
        pause(reason);
        pausedByAction = false;
    }

    /** Only an action that gets through shows that what an action needed is back. */
    synchronized void couldTake() {
        probedAt = clock.millis();
        if (!pausedByAction) {
            resume();
        }
    }

    /** Whatever paused it is now the concern of the node that runs it. */
    synchronized void standBy() {
        resume();
    }

    synchronized void record(Outcome outcome) {
        if (outcome instanceof Outcome.NotNow notNow) {
            pause(notNow.reason());
            pausedByAction = true;
            return;
        }
        resume();
        if (outcome instanceof Outcome.Failed failure) {
            failures++;
            lastFailure = new Trouble(shown(failure.summary()), shown(failure.inFull()), clock.instant());
        } else {
            handled++;
        }
    }

    synchronized TriggerStatus status(Definition definition, boolean forOwner) {
        State state = !definition.isEnabled() ? State.DISABLED : pause != null ? State.PAUSED : State.RUNNING;
        Trouble trouble = state == State.PAUSED ? pause : lastFailure;
        return new TriggerStatus(
                definition.trigger(),
                definition.owner().name(),
                state,
                handled,
                failures,
                trouble == null ? null : forOwner ? trouble.forOwner() : trouble.forOthers(),
                trouble == null ? null : trouble.at());
    }

    private void pause(String reason) {
        String line = shown(reason).replaceAll("\\p{Cc}", " ");
        long before = pauseMillis;
        pause = new Trouble(line, line, clock.instant());
        pauseMillis = Pauses.after(before);
        probedAt = clock.millis();
        // A short pause is usual: a server starts its triggers before the applications that handle them.
        if (pauseMillis == Pauses.LONGEST_MILLIS && before < Pauses.LONGEST_MILLIS) {
            LOG.log(
                    Level.WARNING,
                    () ->
                            "The trigger '%s' is paused, and will probe until it can go on: %s. Mend that and it resumes; to watch it: waybill trigger list"
                                    .formatted(trigger, line));
        }
    }

    private void resume() {
        if (pauseMillis == Pauses.LONGEST_MILLIS) {
            LOG.log(Level.INFO, () -> "The trigger '" + trigger + "' has resumed");
        }
        pause = null;
        pausedByAction = false;
        pauseMillis = 0;
    }

    private static String shown(String text) {
        return text.substring(0, Math.min(text.length(), MAX_SHOWN_CHARS));
    }
}
