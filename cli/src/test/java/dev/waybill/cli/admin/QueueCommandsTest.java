package dev.waybill.cli.admin;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.Lease;
import dev.waybill.api.LeaseConsumer;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.TestXid;
import jakarta.jms.XAJMSContext;
import java.io.ByteArrayInputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class QueueCommandsTest extends CommandFixture {
    @Test
    void anOperatorFindsAPoisonMessageReadsItsExceptionAndReplaysIt() throws Exception {
        poison(queue, "order 1", "no customer 1041");
        poison(queue, "order 2", "no customer 1042");

        assertThat(ok("status").out()).containsPattern(queue + " .* dead letters");
        run("status", "--strict").expect(11);
        assertThat(ok("queue", "why", queue).out()).contains("died here", "no customer 1042");
        assertThat(ok("dead-letter", "list", queue).out())
                .containsPattern("2 +" + queue + " +attempts-exhausted.*no customer #");
        assertThat(ok("dead-letter", "show", queue).out())
                .contains("IllegalStateException: no customer 1041", "order 1");
        String cause = ok("dead-letter", "list", queue, "--json").list().get(0).getString("cause");
        assertThat(ok("dead-letter", "replay", queue, "--cause", cause, "--yes").out())
                .contains("Replayed 2 messages");

        assertThat(textsIn(queue)).containsExactly("order 1", "order 2");
    }

    @Test
    void deadLettersAreFoundInAQueueOfTheirOwnAndPurgedWithoutItsLiveMessages() throws Exception {
        String own = queue + ".dead";
        ok("queue", "create", own);
        ok("queue", "set", queue, "deadLetterQueue=" + own);
        poison(queue, "dead", "broken");
        send(own, "live");

        run("dead-letter", "purge", "--in", own, "--yes").expect(2);
        assertThat(ok("dead-letter", "list").out()).contains(own);
        ok("dead-letter", "purge", queue, "--yes");

        assertThat(textsIn(own)).containsExactly("live");
    }

    @Test
    void deadLettersThatAreOutOfSightDoNotPassForNone() throws Exception {
        poison(queue, "dead", "broken");
        assertThat(run("dead-letter", "list", Waybill.DEAD_LETTER_QUEUE)
                        .expect(2)
                        .err())
                .contains("--in");
        becomeUserWith(Right.BROWSE, Right.REPLAY);

        for (String command : List.of("list", "list Q", "show Q", "replay Q --yes")) {
            Object[] words = ("dead-letter " + command.replace("Q", queue)).split(" ");
            assertThat(run(words).expect(3).err()).contains("'browse' on 'system$;deadletter'");
        }
    }

    @Test
    void nothingIsDestroyedWithoutConsentAndEachSaysHowMuch() throws Exception {
        poison(queue, "dead", "broken");
        send(queue, "a", "b");
        ok("queue", "create", queue + ".other");

        for (String command : List.of(
                "queue purge Q: 2",
                "queue delete Q: 2",
                "message move Q Q.other: 2",
                "dead-letter replay Q: 1",
                "dead-letter purge Q: 1")) {
            String words = command.replace("Q", queue).replaceFirst(":.*", "");
            String count = command.replaceFirst(".*:", "") + " message";
            assertThat(run((Object[]) words.split(" ")).expect(2).err()).contains(count, "--yes");
            assertThat(ok((Object[]) (words + " --dry-run --yes").split(" ")).out())
                    .contains("Would", count);
        }
        run("queue", "purge", queue, "--yes", "--selector", " ").expect(2);
        run("queue", "purge", queue, "--yes", "--selector", "'x' <> 'caf\uFFFD'")
                .expect(2);
        run("queue", "purge", queue, "--yes", "--id", ",").expect(2);

        assertThat(textsIn(queue)).containsExactly("a", "b");
        assertThat(owner.operator().status(queue).dead()).isEqualTo(1);
    }

    @Test
    void aTerminalIsAskedForTheNameAndWhatCameMeanwhileStays() throws Exception {
        environment.put("WAYBILL_TERMINAL", "in,err");
        send(queue, "counted");
        assertThat(pipe("y\n".getBytes(UTF_8), "queue", "purge", queue)
                        .expect(1)
                        .err())
                .contains("purge 1 message", "Nothing");

        confirmAfter(() -> send(queue, "uncounted"), "queue", "purge", queue);

        assertThat(textsIn(queue)).containsExactly("uncounted");
    }

    @Test
    void aMessageThatDiesWhileTheQuestionWaitsIsNotPurged() throws Exception {
        environment.put("WAYBILL_TERMINAL", "in,err");
        poison(queue, "counted", "broken");
        send(queue, "uncounted");
        try (LeaseConsumer consumer = owner.consume(queue, null)) {
            Lease lease = consumer.receive(Duration.ofMinutes(1)).orElseThrow();

            confirmAfter(() -> lease.fail(new IllegalStateException("broken")), "dead-letter", "purge", queue);
        }

        assertThat(ok("dead-letter", "show", queue, "--limit", 9, "--json").list())
                .extracting(letter -> letter.getString("body"))
                .containsExactly("uncounted");
    }

    @Test
    void aPurgeThatLeavesAMessageSaysSo() throws Exception {
        send(queue, "held", "free");
        try (LeaseConsumer consumer = owner.consume(queue, null)) {
            assertThat(consumer.receive(Duration.ofMinutes(1))).isPresent();

            assertThat(run("queue", "purge", queue, "--yes").expect(13).out())
                    .contains("Purged 1 message", "Left 1: a consumer");
        }
    }

    @Test
    void progressShowsOnATerminalAloneAndACancelledPurgeSaysSo() {
        send(queue, Collections.nCopies(900, "x").toArray(String[]::new));
        for (String terminal : List.of("-", "err")) {
            environment.put("WAYBILL_TERMINAL", terminal);
            var polls = new ArrayList<String>();
            onRequest = request -> {
                // The pauses before these add up to more than progress waits for.
                if (request.startsWith("GET /operations/") && polls.add(request) && polls.size() == 7) {
                    ask("DELETE", request.substring("GET ".length()));
                }
            };

            Run run = run("queue", "purge", queue, "--yes", "--per-second", 1).expect(130);

            assertThat(run.err().contains("\rLooked at")).as(run.err()).isEqualTo(terminal.equals("err"));
        }
        assertThat(ok("operation", "list", "--json").list())
                .filteredOn(operation -> operation.getString("queue").equals(queue))
                .extracting(operation -> operation.getString("state"))
                .containsExactly("CANCELLED", "CANCELLED");
        assertThat(owner.depth(queue)).isPositive();
    }

    @Test
    void settingsAreTypedAsPeopleSayThemAndOthersStay() {
        run("queue", "create", queue).expect(7);
        assertThat(run("queue", "set", queue, "maxAtempts=3").expect(2).err()).contains("Did you mean 'maxAttempts'?");
        assertThat(run("queue", "set", queue, "maxBytes=lots").expect(2).err()).contains("64KB");
        assertThat(ok("queue", "set", queue, "history=7d", "--dry-run").out()).contains("off -> 7d");

        assertThat(ok("queue", "set", queue, "MAX-BYTES = 2 GB", "first_retry_delay=5m")
                        .out())
                .contains("unlimited -> 2GiB");

        assertThat(owner.describe(queue).settings())
                .isEqualTo(QueueSettings.parse(Map.of("maxAttempts", "1", "maxBytes", "2GB", "firstRetryDelay", "5m")));
        assertThat(ok("queue", "show", queue).out()).containsPattern("firstRetryDelay +5m");
    }

    @Test
    void aPausedQueueSaysSoAndGivesNothing() {
        send(queue, "waits");

        ok("queue", "pause", queue);

        assertThat(ok("queue", "list", queue).out()).contains("paused");
        run("receive", queue).expect(12);
        ok("queue", "resume", queue);
        ok("receive", queue);
    }

    @Test
    void aMistypedNameIsGuessedOnlyFromWhatTheUserMaySee() {
        String typo = queue.replace("orders", "odrers");
        assertThat(run("browse", typo).expect(4).err()).contains("Did you mean '" + queue + "'?");
        assertThat(run("dead-letter", "replay", typo, "--yes").expect(4).err()).contains("'" + queue + "'?");
        assertThat(run("message", "move", queue, typo, "--yes").expect(4).err()).contains("'" + queue + "'?");

        environment.put("WAYBILL_TOKEN", queue);
        assertThat(run("browse", typo).expect(3).err()).doesNotContain("Did you mean");
        becomeUserWith(Right.BROWSE);
        assertThat(run("browse", typo).expect(3).err()).contains("Did you mean '" + queue + "'?");
    }

    @Test
    void aTopicFeedsItsSubscribersByTheirRules() {
        String topic = queue + ".news";
        ok("topic", "create", topic);
        ok("subscriber", "set", topic, "eu", "--rule", "region = 'EU'");
        ok("send", topic, "near", "-p", "region=EU");
        ok("send", topic, "far", "-p", "region=US");

        assertThat(ok("subscriber", "list", topic).out()).containsPattern("eu .* 1 +region = 'EU'");
        assertThat(ok("topic", "list", topic).out()).contains(topic + ";subscriber;eu");
        assertThat(run("topic", "delete", topic).expect(2).err()).contains("1 message");
        assertThat(ok("subscriber", "delete", topic, "eu", "--yes").out()).contains("1 message");
        assertThat(owner.subscribers(topic).list()).isEmpty();
    }

    @Test
    void aTopicIsStuckWhenItsSubscriberIs() {
        String topic = queue + ".news";
        ok("topic", "create", topic);
        ok("subscriber", "set", topic, "eu");
        ok("send", topic, "waiting");

        Run why = ok("queue", "why", topic);

        assertThat(why.out())
                .contains(topic + ";subscriber;eu: It has no consumer")
                .doesNotContain("Nothing needs");
        assertThat(why.err()).contains("waybill queue why '" + topic + ";subscriber;eu'");
    }

    @Test
    void deleteTakesOnlyTheKindThatItsNounSays() {
        String topic = queue + ".news";
        ok("topic", "create", topic);

        assertThat(run("topic", "delete", queue, "--yes").expect(2).err()).contains("is a queue");
        assertThat(run("queue", "delete", topic, "--yes").expect(2).err()).contains("is a topic");
        assertThat(run("queue", "delete", queue + ";journal", "--dry-run")
                        .expect(2)
                        .err())
                .contains("queue purge");
        ok("topic", "delete", topic, "--yes");
        ok("queue", "delete", queue, "--yes");
    }

    @Test
    void aSubscriberLosesItsRuleOnlyWhenThatIsAskedFor() {
        String topic = queue + ".news";
        ok("topic", "create", topic);
        ok("subscriber", "set", topic, "eu", "--rule", "region = 'EU'");

        ok("subscriber", "set", topic, "eu", "--owner", "app:shop");
        run("subscriber", "set", topic, "eu", "--rule", "").expect(2);
        assertThat(ok("subscriber", "list", topic).out()).containsPattern("app:shop .* region = 'EU'");

        ok("subscriber", "set", topic, "eu", "--no-rule");
        assertThat(ok("subscriber", "list", topic).out()).contains("app:shop").doesNotContain("region");
    }

    @Test
    void aSubscriberLosesItsTargetOnlyWhenThatIsAskedFor() {
        String topic = queue + ".news";
        ok("topic", "create", topic);
        ok("subscriber", "set", topic, "eu", "--to", queue + ".copies");

        ok("subscriber", "set", topic, "eu", "--rule", "region = 'EU'");
        run("subscriber", "set", topic, "eu", "--to", " ").expect(2);
        assertThat(ok("subscriber", "list", topic).out()).contains(queue + ".copies");

        ok("subscriber", "set", topic, "eu", "--no-target");
        assertThat(ok("subscriber", "list", topic).out()).contains("region").doesNotContain(".copies");
    }

    @Test
    void aTriggerIsSetSwitchedAndDeleted() {
        ok(
                "trigger",
                "set",
                "rush",
                "queue=" + queue,
                "mode=receive",
                "label-contains=rush",
                "forward=" + queue + ".rush");
        ok("send", queue, "now", "--label", "rush");

        assertThat(ok("receive", queue + ".rush", "--wait", "3m").out()).isEqualTo("now");
        ok("trigger", "disable", "rush");
        assertThat(ok("trigger", "show", "rush").out()).contains("disabled", "if label contains \"rush\"");
        assertThat(ok("trigger", "list").out()).contains(queue);
        run("trigger", "delete", "rush").expect(2);
        ok("trigger", "delete", "rush", "--yes");
        assertThat(owner.triggers().list()).isEmpty();
    }

    @Test
    void aBranchInDoubtIsDecidedEitherWay() throws Exception {
        for (String outcome : List.of("rollback", "commit")) {
            try (XAJMSContext jms = factory.createXAContext()) {
                new TestXid(1)
                        .prepare(jms.getXAResource(), () -> jms.createProducer().send(jms.createQueue(queue), outcome));
            }
            assertThat(ok("transaction", "list").out()).contains(queue + " (1)");
            String id = ok("transaction", "list", "--json").list().get(0).getString("id");

            assertThat(run("transaction", outcome, id).expect(2).err()).contains("1 sent message");
            ok("transaction", outcome, id, "--yes");
            run("transaction", outcome, id, "--yes").expect(4);
        }
        assertThat(textsIn(queue)).containsExactly("commit");
    }

    private void confirmAfter(Runnable meanwhile, Object... words) {
        var slowAnswer = new ByteArrayInputStream((queue + "\r\n").getBytes(UTF_8)) {
            @Override
            public synchronized int read(byte[] buffer, int offset, int length) {
                // Arrivals are timed to the millisecond.
                for (long asked = System.currentTimeMillis(); System.currentTimeMillis() == asked; ) {
                    Thread.onSpinWait();
                }
                meanwhile.run();
                return super.read(buffer, offset, length);
            }
        };
        between(slowAnswer, OutputStream.nullOutputStream(), words).expect(0);
    }
}
