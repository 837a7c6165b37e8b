package dev.waybill.engine;

import static dev.waybill.api.trigger.Condition.bodyContains;
import static dev.waybill.api.trigger.Condition.bodyLacks;
import static dev.waybill.api.trigger.Condition.labelContains;
import static dev.waybill.api.trigger.Condition.labelLacks;
import static dev.waybill.api.trigger.Condition.selector;
import static dev.waybill.api.trigger.Rule.forward;
import static dev.waybill.api.trigger.Rule.handler;
import static dev.waybill.api.trigger.Rule.webhook;
import static dev.waybill.api.trigger.Trigger.peeking;
import static dev.waybill.api.trigger.Trigger.receiving;
import static dev.waybill.engine.FailureAssertions.assertFails;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Options;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.trigger.Rule;
import dev.waybill.api.trigger.Trigger;
import dev.waybill.api.trigger.TriggerStatus.State;
import dev.waybill.engine.delivery.ConsumerKind;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.store.StoreFixture;
import dev.waybill.engine.trigger.Outcome;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** What triggers do with messages, on any store. */
public abstract class TriggerContract extends TriggerTestBase {
    private static final QueueSettings TWO_ATTEMPTS =
            QueueSettings.defaults().withMaxAttempts(2).withRetryDelay(Duration.ofSeconds(5), Duration.ofSeconds(5));

    protected TriggerContract(StoreFixture fixture) {
        super(fixture);
    }

    @Test
    void aTriggerIsStoredWholeAndTakesWhatWaitsAfterARestart() {
        Trigger trigger = receiving(
                        "route",
                        "orders",
                        forward("eu").when(labelLacks("test"), selector("region IS NULL")),
                        webhook("crm").when(bodyContains("é")))
                .withConcurrency(3);
        put(trigger);
        send("one", "café");

        restart();
        advance(0);

        assertThat(status().trigger()).isEqualTo(trigger.withEnabled(true));
        assertThat(status().owner()).isEqualTo("app:shop");
        assertThat(status().handled()).isEqualTo(2);
        assertThat(texts("eu")).containsExactly("one", "café");
        assertThat(calls).containsExactly("café#1");
        assertThat(texts("orders")).isEmpty();
    }

    @Test
    void everyRuleWhoseConditionsAllHoldIsRun() {
        put(receiving(
                "sort",
                "orders",
                forward("rush").when(labelContains("Rush")),
                forward("calm").when(labelLacks("Rush")),
                forward("tea").when(bodyContains("tea"), selector("cups > 1")),
                forward("dry").when(bodyLacks("tea"))));
        message(ORDERS, "tea for two")
                .with(Options.LABEL, "A Rush job")
                .with("cups", 2)
                .send();
        message(ORDERS, "tea for one")
                .with(Options.LABEL, "rush")
                .with("cups", 1)
                .send();
        send("Tea");

        advance(0);

        assertThat(texts("rush")).containsExactly("tea for two");
        assertThat(texts("calm")).containsExactly("tea for one", "Tea");
        assertThat(texts("tea")).containsExactly("tea for two");
        assertThat(texts("dry")).containsExactly("Tea");
    }

    @Test
    void aMessageThatMeetsNoRuleStaysUntouchedAndIsReadOnce() {
        put(receiving("pick", "orders", webhook("crm").when(bodyContains("wanted"))));
        send("other", "wanted 1");
        advance(0);
        long read = entriesRead.get();
        int started = tasks;

        advance(60_000);
        assertThat(tasks).as("tasks of an idle trigger").isEqualTo(started);
        send("wanted 2");
        advance(0);

        assertThat(calls).containsExactly("wanted 1#1", "wanted 2#1");
        assertThat(entriesRead.get() - read).isEqualTo(1);
        assertThat(next(consumer(ConsumerKind.SESSION)).deliveryCount()).isEqualTo(1);
    }

    @Test
    void forwardsCommitWithTheReceiveInOneBatch() {
        put(receiving("split", "orders", forward("a"), forward("b")));
        send("one");
        long before = commits.get();

        engine.triggers().tick();

        assertThat(commits.get() - before).isEqualTo(1);
        restart();
        assertThat(List.of(texts("orders"), texts("a"), texts("b")))
                .containsExactly(List.of(), List.of("one"), List.of("one"));
    }

    @Test
    void aFailureUndoesTheForwardsAndEndsAsADeadLetterWithItsCause() {
        engine.declare(APP, ORDERS, TWO_ATTEMPTS);
        put(receiving("both", "orders", forward("copies"), webhook("crm")));
        answer = text -> text.equals("bad") ? new Outcome.Failed("answered 500") : Outcome.DONE;
        send("bad", "good");

        advance(0);
        advance(4_999);
        assertThat(calls).containsExactly("bad#1", "good#1");
        advance(1);

        assertThat(calls).containsExactly("bad#1", "good#1", "bad#2");
        assertThat(texts("copies")).containsExactly("good");
        assertThat(deadLetters().get(0).deadLetter().detail()).contains("The webhook 'crm' answered 500");
        assertThat(status().failures()).isEqualTo(2);
        assertThat(status().state()).isEqualTo(State.RUNNING);
    }

    @Test
    void aMissingHandlerPausesTheTriggerAndUsesNoAttempt() {
        put(receiving("call", "orders", handler("Pager")));
        send("one");
        advance(0);
        advance(LONGEST_PAUSE);
        assertThat(status().state()).isEqualTo(State.PAUSED);
        assertThat(status().lastError()).contains("no handler or observer 'pager'");

        Runnable withdraw = register("pager");
        advance(0);
        assertThat(status().state()).isEqualTo(State.RUNNING);
        assertThat(status().lastError()).isNull();
        withdraw.run();
        send("two");
        advance(0);

        assertThat(calls).containsExactly("one#1");
        assertThat(status().state()).isEqualTo(State.PAUSED);
    }

    @Test
    void aHostThatIsDownIsProbedWithOneMessageAndUsesNoAttempts() {
        engine.declare(APP, ORDERS, QueueSettings.defaults().withMaxAttempts(1));
        put(receiving("post", "orders", webhook("crm")));
        answer = text -> new Outcome.NotNow("cannot be reached");
        send("one", "two");

        advance(0);
        advance(999);
        assertThat(calls).hasSize(1);
        advance(1);
        assertThat(calls).hasSize(2).allMatch(call -> call.startsWith("one"));
        assertThat(status().lastError()).isEqualTo("The webhook 'crm' cannot be reached");
        answer = text -> Outcome.DONE;
        advance(2_000);

        assertThat(status().handled()).isEqualTo(2);
        assertThat(deadLetters()).isEmpty();
    }

    @Test
    void aTargetThatIsFullOrSwitchedOffOnlyHoldsMessagesUpAndRepeatsNoCall() {
        Address next = Address.queue("next");
        engine.declare(APP, ORDERS, QueueSettings.defaults().withMaxAttempts(1));
        engine.declare(APP, next, QueueSettings.defaults().withMaxBytes(1_500));
        message(next, "x".repeat(1_000)).send();
        engine.configure(APP, "next", QueueSettings.defaults().withSendEnabled(false));
        put(receiving("on", "orders", webhook("crm"), forward("next")));
        send("y".repeat(1_000));
        advance(0);
        assertThat(status().lastError()).contains("switched off");

        engine.configure(APP, "next", QueueSettings.defaults().withSendEnabled(true));
        advance(LONGEST_PAUSE);
        assertThat(status().state()).isEqualTo(State.PAUSED);
        assertThat(status().lastError()).contains("quota");
        engine.purge(APP, "next");
        advance(LONGEST_PAUSE);

        assertThat(texts("next")).containsExactly("y".repeat(1_000));
        assertThat(calls).hasSize(1);
        assertThat(deadLetters()).isEmpty();
    }

    @Test
    void aMessageThatCouldNeverFitItsTargetFailsAndHoldsUpNoOther() {
        engine.declare(APP, ORDERS, QueueSettings.defaults().withMaxAttempts(1));
        engine.declare(APP, Address.queue("next"), QueueSettings.defaults().withMaxBytes(1_000));
        put(receiving("on", "orders", forward("next")));
        send("x".repeat(1_000), "small");

        advance(0);

        assertThat(texts("next")).containsExactly("small");
        assertThat(deadLetters().get(0).deadLetter().detail()).contains("quota of queue 'next'");
    }

    @Test
    void aDeadLetterCanGoBackToTheQueueWhoseQuotaItFills() {
        engine.declare(APP, ORDERS, QueueSettings.defaults().withMaxBytes(1_500));
        message(ORDERS, "x".repeat(1_000)).timeToLive(1).send();
        advance(1);

        put(receiving("revive", Waybill.DEAD_LETTER_QUEUE, forward("orders")));
        advance(0);

        assertThat(texts("orders")).hasSize(1);
    }

    @Test
    void aTargetGetsOneCopyAndAFanOutCountsMoreTowardsTheLoopLimit() {
        put(receiving("fan", "orders", forward("a"), forward("a"), forward("b"), forward("c")));
        send("one");

        advance(0);

        assertThat(browse("a"))
                .map(stored -> stored.message().properties().get(Rule.FORWARDS))
                .containsExactly(3);
    }

    @Test
    void aFullJournalPausesTheTriggerUntilThereIsRoom() {
        engine.declare(APP, ORDERS, QueueSettings.defaults().withJournal(true).withJournalMaxBytes(1));
        put(receiving("post", "orders", webhook("crm")));
        send("one", "two");
        advance(0);
        assertThat(status().state()).isEqualTo(State.PAUSED);
        assertThat(calls).containsExactly("one#1");

        engine.configure(APP, "orders", QueueSettings.defaults().withJournalMaxBytes(1 << 20));
        advance(LONGEST_PAUSE);

        assertThat(calls).containsExactly("one#1", "two#1");
        assertThat(texts("orders;journal")).containsExactly("one", "two");
    }

    @Test
    void aPeekFiresOnceForEachMessageAndAgainAfterARestart() {
        Trigger watch = peeking("watch", "orders", webhook("crm"));
        send("early");
        put(watch);
        advance(0);
        put(watch);
        engine.triggers().setEnabled(APP, "watch", false);
        send("late");
        advance(0);
        assertThat(calls).containsExactly("early#1");
        engine.triggers().setEnabled(APP, "watch", true);
        advance(0);
        next(consumer(ConsumerKind.SESSION)).release();
        advance(0);
        assertThat(calls).containsExactly("early#1", "late#1");

        restart();
        advance(0);

        assertThat(calls).hasSize(4);
        assertThat(texts("orders")).containsExactly("early", "late");
    }

    @Test
    void aPeekThatFailsIsRetriedInOrderAndThenPassedOver() {
        engine.declare(APP, ORDERS, TWO_ATTEMPTS);
        put(peeking("watch", "orders", webhook("crm")));
        answer = text -> new Outcome.NotNow("cannot be reached");
        send("bad", "good");
        advance(0);
        answer = text -> text.equals("bad") ? new Outcome.Failed("answered 500") : Outcome.DONE;
        advance(1_000);
        advance(4_999);
        assertThat(calls).containsExactly("bad#1", "bad#1");

        advance(1);

        assertThat(calls).containsExactly("bad#1", "bad#1", "bad#2", "good#1");
        assertThat(status().lastError()).contains("answered 500");
        assertThat(next(consumer(ConsumerKind.SESSION)).deliveryCount()).isEqualTo(1);
        assertThat(deadLetters()).isEmpty();
    }

    @Test
    void aPeekGoesOnAfterItsForwardHadNoAnswer() {
        put(peeking("watch", "orders", forward("next"), webhook("crm")).withConcurrency(1));
        answer = text -> {
            if (calls.size() == 1) {
                failOnce.put("commit", ErrorCode.OUTCOME_UNKNOWN);
            }
            return Outcome.DONE;
        };
        send("one", "two");
        advance(0);
        assertThat(status().state()).isEqualTo(State.PAUSED);

        advance(LONGEST_PAUSE);
        advance(0);

        assertThat(texts("next")).containsExactly("one", "two");
    }

    @Test
    void aPeekGoesOnAfterItsActionFailedInTheStoresOutage() {
        put(peeking("watch", "orders", webhook("crm")).withConcurrency(1));
        answer = text -> {
            if (calls.size() > 1) {
                return Outcome.DONE;
            }
            failOnce.put("catalogueVersion", ErrorCode.STORE_UNAVAILABLE);
            return new Outcome.Failed("answered 500");
        };
        send("one", "two");
        advance(0);
        assertThat(status().state()).isEqualTo(State.PAUSED);

        advance(LONGEST_PAUSE);
        advance(0);

        assertThat(calls).containsExactly("one#1", "one#1", "two#1");
    }

    @Test
    void aForwardKeepsTheMessageButDoesNotRepeatWhatItsSenderAskedFor() {
        put(receiving("on", "orders", forward("next")));
        message(ORDERS, "one")
                .with(Options.LABEL, "first")
                .with(Options.JOURNAL, true)
                .correlation("c")
                .priority(7)
                .timeToLive(60_000)
                .replyTo(Address.queue("answers"))
                .send();
        var sent = browse("orders").get(0).message();

        advance(0);

        var forwarded = browse("next").get(0).message();
        assertThat(forwarded)
                .usingRecursiveComparison()
                .ignoringFields("destination", "properties")
                .isEqualTo(sent);
        assertThat(forwarded.properties())
                .containsOnlyKeys(Options.LABEL, Rule.FORWARDS)
                .containsEntry(Rule.FORWARDS, 1);
        assertThat(texts(Waybill.NODE_JOURNAL)).hasSize(1);
    }

    @Test
    void aLoopEndsInADeadLetter() {
        engine.declare(APP, Address.queue("back"), QueueSettings.defaults().withMaxAttempts(1));
        assertFails(ErrorCode.INVALID_NAME, () -> put(receiving("self", "orders", forward(".\\private$\\orders"))));
        put(receiving("ping", "orders", forward("back")));
        put(receiving("pong", "back", forward("orders")));
        message(ORDERS, "ball").with(Rule.FORWARDS, -1_000).send();

        for (int tick = 0; tick < 20; tick++) {
            advance(0);
        }

        StoredMessage dead = deadLetters().get(0);
        assertThat(dead.message().properties()).containsEntry(Rule.FORWARDS, 15);
        assertThat(dead.deadLetter().detail()).contains("going round a loop");
    }

    @Test
    void journalsDeadLettersAndSubscribersAreSourcesAndATopicIsATarget() {
        engine.declare(APP, ORDERS, QueueSettings.defaults().withJournal(true));
        subscriber("audit").close();
        put(receiving("a", ".\\private$\\ORDERS;journal", forward("news")));
        put(receiving("b", "news;subscriber;audit", forward("seen")));
        put(receiving("c", Waybill.DEAD_LETTER_QUEUE, forward("revived")));
        send("consumed");
        drain(consumer(ConsumerKind.SESSION));
        message(ORDERS, "expired").timeToLive(10).send();

        advance(10);
        advance(60_000);

        assertThat(status().trigger().queue()).isEqualTo("orders;journal");
        assertThat(texts("seen")).containsExactly("consumed");
        assertThat(texts("revived")).containsExactly("expired");
    }

    @Test
    void aDisabledTriggerStaysSoThroughARedeclarationAndARestart() {
        Trigger trigger = receiving("post", "orders", webhook("crm"));
        put(trigger);
        engine.triggers().setEnabled(APP, " POST ", false);
        send("one");

        put(trigger.withConcurrency(2));
        restart();
        advance(0);

        assertThat(status().state()).isEqualTo(State.DISABLED);
        assertThat(calls).isEmpty();
        assertThat(engine.triggers().remove(APP, "post")).isTrue();
        restart();
        assertThat(engine.triggers().remove(APP, "post")).isFalse();
    }

    @Test
    void aDeletedQueueIsWaitedForAndNotBroughtBack() {
        put(peeking("watch", "orders", forward("next")));
        advance(0);
        engine.delete(APP, "orders");
        engine.delete(APP, "next");
        advance(0);
        advance(LONGEST_PAUSE);
        assertThat(status().state()).isEqualTo(State.PAUSED);
        assertThat(engine.destinations(APP))
                .noneMatch(queue -> List.of("orders", "next").contains(queue.name()));

        engine.declare(APP, Address.queue("next"), QueueSettings.defaults());
        send("one");
        advance(LONGEST_PAUSE);

        assertThat(texts("next")).containsExactly("one");
    }

    @Test
    void aDisabledTriggerIsNoConsumer() {
        put(receiving("post", "orders", webhook("crm")));
        advance(0);
        assertThat(engine.status(APP, "orders").consumers()).isEqualTo(1);

        engine.triggers().setEnabled(APP, "post", false);

        assertThat(engine.status(APP, "orders").consumers()).isZero();
    }

    @Test
    void whatCouldNotRunIsRefusedAndNotStored() {
        assertFails(ErrorCode.INVALID_NAME, () -> put(receiving("two words", "orders", handler("h"))));
        assertFails(ErrorCode.INVALID_NAME, () -> put(receiving("t", "orders;exclusive", handler("h"))));
        assertFails(ErrorCode.INVALID_NAME, () -> put(receiving("t", "orders", forward("orders;journal"))));
        assertFails(ErrorCode.INVALID_NAME, () -> put(receiving("t", "orders", webhook("http://127.0.0.1/"))));
        assertFails(ErrorCode.INVALID_SETTING, () -> put(receiving("t", "orders", forward("new"), webhook("other"))));
        assertThat(engine.destinations(APP)).noneMatch(queue -> queue.name().equals("new"));
        assertFails(
                ErrorCode.INVALID_SELECTOR,
                () -> put(receiving("t", "orders", handler("h").when(selector("a =")))));

        assertThat(engine.triggers().list(APP)).isEmpty();
    }
}
