package dev.waybill.engine.trigger;

import dev.waybill.api.WaybillException;
import dev.waybill.api.trigger.Trigger;
import dev.waybill.api.trigger.TriggerStatus;
import dev.waybill.log.Warnings;
import java.time.InstantSource;
import java.util.concurrent.Executor;

/** Runs one trigger. It has threads only while it has messages: each tick may add one, which works until none is left. */
final class Runner {
    private static final Warnings WARNINGS = new Warnings(Runner.class);

    final Post post;

    private final Conditions conditions;
    private final Feed feed;
    private final Actions actions;
    private final Health health;
    private final Runnable catchUp;
    private volatile Definition definition;
    private volatile boolean closed;
    private volatile boolean nudged = true;
    private volatile boolean standingBy;

    /** @param catchUp applies what other nodes have changed, which may disable or close this runner */
    Runner(
            Definition definition,
            Conditions conditions,
            Feed feed,
            Actions actions,
            InstantSource clock,
            Post post,
            Runnable catchUp) {
        this.definition = definition;
        this.conditions = conditions;
        this.feed = feed;
        this.actions = actions;
        this.health = new Health(definition.trigger().name(), clock);
        this.post = post;
        this.catchUp = catchUp;
    }

    Definition definition() {
        return definition;
    }

    void setEnabled(boolean enabled) {
        definition = definition.withEnabled(enabled);
        if (enabled) {
            nudge();
        } else {
            feed.rest();
            leaveUnlessNeeded();
        }
    }

    /** Whether it waits for another node to stop running the trigger. */
    boolean isStandingBy() {
        return standingBy && isOn();
    }

    /** Has it look at the next tick, even if it is paused or nothing has arrived. */
    void nudge() {
        nudged = true;
    }

    /** Only the housekeeper calls it. */
    void tick(Executor threads, Calls calls) {
        boolean paused = health.isPaused();
        if (!isOn()
                || post.workers.get() >= (paused ? 1 : definition.trigger().concurrency())
                || !(nudged || (paused ? health.isProbeDue() : !standingBy && feed.mayHaveWork()))) {
            return;
        }
        nudged = false;
        post.workers.incrementAndGet();
        try {
            threads.execute(() -> work(calls));
        } catch (RuntimeException e) {
            post.workers.decrementAndGet();
            health.pauseBeforeTaking("The server gave no thread: " + e.getMessage());
        }
    }

    TriggerStatus status(boolean forOwner, boolean started) {
        if (!started && definition.isEnabled()) {
            return new TriggerStatus(
                    definition.trigger(),
                    definition.owner().name(),
                    TriggerStatus.State.PAUSED,
                    0,
                    0,
                    "Triggers do not run in this process",
                    null);
        }
        return health.status(definition, forOwner);
    }

    /** Messages in hand are still settled. */
    void close() {
        closed = true;
        feed.close();
        post.leaveIfIdle();
    }

    private boolean isOn() {
        return !closed && definition.isEnabled();
    }

    /** A disabled one that peeks stays here, where it knows what it has shown. */
    private void leaveUnlessNeeded() {
        boolean stopped =
                closed || (!definition.isEnabled() && definition.trigger().mode() == Trigger.Mode.RECEIVE);
        if (stopped || (post.isShared() && !actions.hasOutlets(definition))) {
            feed.rest();
            post.leaveIfIdle();
        }
    }

    private void work(Calls calls) {
        boolean entered = calls.enter();
        try {
            boolean more = entered;
            while (more) {
                catchUp.run();
                more = isOn() && handleNext() && !health.isPaused();
            }
        } catch (InterruptedException e) {
            nudge();
            Thread.currentThread().interrupt();
        } catch (WaybillException e) {
            health.pauseBeforeTaking(String.valueOf(e.getMessage()));
        } catch (RuntimeException | Error e) {
            WARNINGS.error(
                    "The trigger '" + definition.trigger().name()
                            + "' met a fault in Waybill, and will try again. If it stays paused, report this trace",
                    e);
            health.pauseBeforeTaking(e.getClass().getName());
        } finally {
            // It may have opened its queue just after it was switched off.
            if (!isOn()) {
                feed.rest();
            }
            post.workers.decrementAndGet();
            leaveUnlessNeeded();
            if (entered) {
                calls.leave();
            }
        }
    }

    /** Returns whether there was a message. */
    private boolean handleNext() throws InterruptedException {
        actions.requireReady(definition);
        standingBy = false;
        if (!post.take(definition.runsOnOneNode())) {
            standingBy = true;
            feed.rest();
            health.standBy();
            return false;
        }
        Feed.Taken taken = feed.take();
        health.couldTake();
        if (taken == null) {
            return false;
        }
        try {
            Outcome outcome = act(taken);
            if (outcome instanceof Outcome.Failed failure) {
                taken.fail(failure);
            } else if (outcome instanceof Outcome.NotNow) {
                taken.putBack();
            }
            health.record(outcome);
            return true;
        } catch (WaybillException storeFailed) {
            // Left in hand, it would keep one of the trigger's places for good.
            taken.putBack();
            throw storeFailed;
        }
    }

    private Outcome act(Feed.Taken taken) {
        try {
            return actions.run(
                    definition,
                    conditions.metBy(taken.stored(), taken.attempt()).toList(),
                    taken);
        } catch (WaybillException outcomeUnknown) {
            throw outcomeUnknown;
        } catch (RuntimeException | Error e) {
            // Such as no memory for a large body. It counts, or that message would hold up the rest for ever.
            return new Outcome.Failed("The trigger met a " + e.getClass().getName(), "The trigger met a " + e);
        }
    }
}
