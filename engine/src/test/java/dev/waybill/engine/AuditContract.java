package dev.waybill.engine;

import static dev.waybill.api.admin.AuditRecord.Outcome.ALLOWED;
import static dev.waybill.api.admin.AuditRecord.Outcome.DENIED;
import static dev.waybill.engine.FailureAssertions.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Origin;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.AuditPage;
import dev.waybill.api.admin.AuditQuery;
import dev.waybill.api.admin.AuditRecord;
import dev.waybill.api.admin.AuditTrail;
import dev.waybill.api.admin.AuditVerification;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.delivery.ConsumerKind;
import dev.waybill.engine.delivery.Delivery;
import dev.waybill.engine.delivery.Receiver;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.delivery.XaBranches;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.selector.Selector;
import dev.waybill.engine.store.StoreFixture;
import dev.waybill.security.Principal;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.stream.LongStream;
import javax.transaction.xa.XAException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What the audit trail records and how it is read, on any store. */
public abstract class AuditContract extends AuditTestBase {
    private static final Principal STRANGER = Principal.application("stranger").from(new Origin("192.0.2.1", "r-7"));

    protected AuditContract(StoreFixture fixture) {
        super(fixture);
    }

    private void deny(Principal who, String queue) {
        assertFails(ErrorCode.ACCESS_DENIED, "", () -> engine.status(who, queue));
    }

    @Test
    void aPersonWhoIsHandedAMessageIsRecordedThoughTheyNeverSettleIt() {
        engine.users(Principal.OWNER).create("ann", Set.of(), "correct horse battery".toCharArray());
        engine.acls(APP).add("orders", AclEntry.allowing("ann", Right.RECEIVE));
        message(ORDERS, "a").send();

        next(engine.consume(Principal.user("ann"), "orders", Selector.ALL, ConsumerKind.BEAN));
        restart();

        assertThat(find("read-content"))
                .extracting(AuditRecord::principal, AuditRecord::detail)
                .containsExactly(tuple("ann", "ID:1"));
    }

    @Test
    void itSaysWhoDidWhatWhereAndWhenAndHoldsNoContent() throws IOException {
        message(ORDERS, "1 Secret Street")
                .with("town", "Secretville")
                .correlation("Secret")
                .send();
        message(Address.queue("plain"), "a").send();
        drain(consumer(ConsumerKind.SESSION));
        drain(engine.consume(APP, "plain", Selector.ALL, ConsumerKind.SESSION));
        now += 5;
        deny(STRANGER, "orders");
        restart();

        assertThat(find(AuditQuery.all()))
                .filteredOn(record -> !record.action().startsWith("queue."))
                .extracting(AuditRecord::principal, AuditRecord::action, AuditRecord::target, AuditRecord::outcome)
                .containsExactly(
                        tuple("system:owner", "start", "test", ALLOWED),
                        tuple("app:shop", "send", "orders", ALLOWED),
                        tuple("app:shop", "receive", "orders", ALLOWED),
                        tuple("app:stranger", "browse", "orders", DENIED),
                        tuple("system:owner", "stop", "test", ALLOWED),
                        tuple("system:owner", "start", "test", ALLOWED));
        assertThat(find("browse"))
                .extracting(AuditRecord::origin, AuditRecord::requestId, AuditRecord::time)
                .containsExactly(tuple("192.0.2.1", "r-7", Instant.ofEpochMilli(now)));
        assertThat(find("receive")).extracting(AuditRecord::detail).containsExactly("ID:1");
        assertThat(new String(export(0), UTF_8)).doesNotContain("Secret");
    }

    @Test
    void aRolledBackTransactionLeavesNoSendOrReceiveButShowsWhoSawTheMessage() {
        message(ORDERS, "a").send();
        Transaction transaction = receiveAndSend(engine.begin());
        assertThat(find("send")).hasSize(1);

        transaction.rollback();

        assertThat(find("send")).hasSize(1);
        assertThat(find("receive")).isEmpty();
        assertThat(find("return")).extracting(AuditRecord::principal).containsExactly("app:shop");

        receiveAndSend(engine.begin()).commit();

        assertThat(find("send")).hasSize(2);
        assertThat(find("receive")).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aPreparedBranchCarriesItsRecordsThroughARestart(boolean commit) throws XAException {
        message(ORDERS, "a").send();
        var xid = new TestXid(1);
        receiveAndSend(engine.branches(APP).begin(xid, Duration.ZERO));
        engine.branches(APP).leave(xid, true, XaBranches.Leaving.DONE);
        engine.branches(APP).prepare(xid);
        restart();
        assertThat(find("receive")).isEmpty();

        if (commit) {
            engine.branches(APP).commitPrepared(xid);
        } else {
            engine.branches(APP).rollback(xid);
        }

        assertThat(find("send")).hasSize(commit ? 2 : 1);
        assertThat(find("receive")).hasSize(commit ? 1 : 0);
        assertThat(trail().verify(List.of()).problems()).isEmpty();
    }

    @Test
    void anAcknowledgementThatNobodyAwaitsIsFound() {
        message(ORDERS, "a").express().send();
        next(consumer(ConsumerKind.SESSION)).acknowledge();

        assertThat(find("send")).hasSize(1);
        assertThat(find("receive")).hasSize(1);
    }

    @Test
    void aTopicRecordsOneSendAndEachSubscribersReceive() {
        engine.declare(APP, NEWS, AUDITED);
        List<Receiver> subscribers = List.of(subscriber("first"), subscriber("second"));
        message(NEWS, "a").send();
        subscribers.forEach(EngineTestBase::drain);

        assertThat(find("send")).extracting(AuditRecord::target).containsExactly("news");
        assertThat(find("receive")).extracting(AuditRecord::target).containsExactly("news", "news");
        assertThat(find("receive").get(1).detail()).contains("second");
    }

    @Test
    void deadLettersAndDropsAreRecordedAndADeadLetterStaysAudited() throws IOException {
        engine.declare(APP, ORDERS, AUDITED.withMaxAttempts(1));
        message(ORDERS, "poison").send();
        Delivery delivery = next(consumer(ConsumerKind.SESSION));
        delivery.recordFailure("Cannot parse 1 Secret Street");
        delivery.release();
        message(ORDERS, "late").timeToLive(10).send();
        message(ORDERS, "late").timeToLive(10).express().send();
        message(Address.queue("plain"), "late").timeToLive(10).send();
        advance(10);

        assertThat(drain(
                        engine.consume(Principal.OWNER, Waybill.DEAD_LETTER_QUEUE, Selector.ALL, ConsumerKind.SESSION)))
                .hasSize(3);
        assertThat(find("dead-letter"))
                .extracting(AuditRecord::target, AuditRecord::detail)
                .containsExactly(
                        tuple("orders", "ID:1 to system$;deadletter: ATTEMPTS_EXHAUSTED"),
                        tuple("orders", "ID:1 to system$;deadletter: EXPIRED"));
        assertThat(find("drop")).extracting(AuditRecord::detail).containsExactly("ID:1: EXPIRED");
        assertThat(find("receive"))
                .extracting(AuditRecord::detail)
                .containsExactly("ID:1 from orders", "ID:1 from orders");
        assertThat(new String(export(0), UTF_8)).doesNotContain("Secret");
    }

    @Test
    void aSearchFiltersAndItsPagesMissAndRepeatNothing() {
        sendMany(2100);
        Instant later = Instant.ofEpochMilli(now += 1000);
        deny(STRANGER, "orders");
        AuditQuery all = AuditQuery.all().withLimit(333);

        assertThat(find(all).stream().map(AuditRecord::sequence).toList())
                .isEqualTo(LongStream.rangeClosed(1, 2103).boxed().toList());
        assertThat(trail().search(all).records().get(0).sequence()).isEqualTo(2103);
        assertThat(find(all.withPrincipal(" APP:Stranger "))).hasSize(1);
        assertThat(find(all.withPrincipal("app:s"))).isEmpty();
        assertThat(find(all.withPrincipal("app:s*").withTarget("orders").withAction(" ")))
                .hasSize(2102);
        assertThat(find(all.withOutcome(DENIED))).hasSize(1);
        assertThat(find(all.withTimes(later, null))).hasSize(1);
        assertThat(find(all.withTimes(null, later))).hasSize(2102);
    }

    @Test
    @Tag("slow")
    void oneSearchReadsABoundedPartAndSaysWhereToGoOn() {
        for (int i = 0; i < 3; i++) {
            sendMany(8500);
        }

        AuditPage first = trail().search(AuditQuery.all().withAction("start"));

        assertThat(first.records()).isEmpty();
        assertThat(trail().search(AuditQuery.all().withAction("start").withBefore(first.next())))
                .satisfies(second -> assertThat(second.records()).hasSize(1))
                .satisfies(second -> assertThat(second.next()).isNull());
    }

    @Test
    void anExportVerifiesWholeOrFromAnyRecordAndIsItselfRecorded() throws IOException {
        sendMany(1500);
        String saved = trail().checkpoint().json();

        for (long from : new long[] {0, 700, 1000, 1001, 1503}) {
            AuditVerification result = verifyOffline(export(from), saved);

            assertThat(result.problems()).isEmpty();
            assertThat(result.firstSequence()).isEqualTo(Math.max(1, from));
            assertThat(result.signedThrough()).isEqualTo(result.lastSequence());
            assertThat(result.notes()).anyMatch(note -> note.startsWith("Record 1502 is as the saved checkpoint"));
        }
        assertThat(find("audit.export")).hasSize(5);
        assertFails(ErrorCode.INVALID_SETTING, "ends at 1507", () -> export(5000));
    }

    @Test
    void everyWayOfReadingNeedsTheRight() {
        AuditTrail asApplication = engine.audit(APP);
        var out = new ByteArrayOutputStream();

        assertFails(ErrorCode.ACCESS_DENIED, "read-audit", () -> asApplication.search(AuditQuery.all()));
        assertFails(ErrorCode.ACCESS_DENIED, "read-audit", () -> asApplication.export(0, out));
        assertFails(ErrorCode.ACCESS_DENIED, "read-audit", asApplication::checkpoint);
        assertFails(ErrorCode.ACCESS_DENIED, "read-audit", () -> asApplication.verify(List.of()));
        assertThat(out.size()).isZero();
    }

    @Test
    void aFloodOfEverChangingDenialsIsCountedWholeInFewRecordsAndCommits() {
        trail().checkpoint();
        commits.set(0);

        for (int i = 0; i < 20_000; i++) {
            deny(Principal.application("a" + i).from(new Origin("2001:db8::" + i, "")), "orders");
        }
        assertThat(commits).hasValue(0);
        advance(60_000);

        assertThat(commits).hasValue(2);
        List<AuditRecord> denials = find("browse");
        assertThat(denials).hasSize(1001);
        assertThat(denials.stream().mapToLong(AuditRecord::count).sum()).isEqualTo(20_000);
    }

    @Test
    void anIdleEngineWritesNothingAndAnUnauditedMessageNothingMore() {
        Receiver plain = engine.consume(APP, "plain", Selector.ALL, ConsumerKind.SESSION);
        advance(60_000);
        commits.set(0);

        message(Address.queue("plain"), "a").send();
        drain(plain);
        for (int hour = 0; hour < 50; hour++) {
            advance(3_600_000);
        }

        assertThat(commits).hasValue(2);
    }

    private Transaction receiveAndSend(Transaction transaction) {
        transaction.addReceive(next(consumer(ConsumerKind.SESSION)));
        message(ORDERS, "reply").sendIn(transaction);
        return transaction;
    }
}
