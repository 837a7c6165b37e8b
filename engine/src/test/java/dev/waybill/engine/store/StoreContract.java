package dev.waybill.engine.store;

import static dev.waybill.engine.FailureAssertions.assertFails;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.api.ErrorCode;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What every {@link Store} promises. It uses the interface alone, so a new store adds only a fixture. */
public abstract class StoreContract extends StoreTestBase {
    private static final PreparedBranch BRANCH = new PreparedBranch("7:aa:bb", "node-a");

    protected StoreContract(StoreFixture fixture) {
        super(fixture);
    }

    @Test
    void claimsByPriorityThenCommitOrderAlsoAfterARestart() {
        put("low", priority(0));
        put("first", PLAIN);
        put("urgent", priority(9));
        put("second", PLAIN);
        restart();
        put("third", PLAIN);

        assertThat(drain(Q)).containsExactly("urgent", "first", "second", "third", "low");
    }

    @Test
    void anUrgentEntryOvertakesABacklogThatIsBeingDrained() {
        var batch = new Batch();
        IntStream.range(0, 1000).forEach(i -> batch.put(("m" + i).getBytes(UTF_8), PLAIN, List.of(Q)));
        store.commit(batch).await();
        remove(store.claimNext(Q));
        put("urgent", priority(5));

        assertThat(drain(Q)).hasSize(1000).startsWith("urgent", "m1", "m2").endsWith("m999");
    }

    @Test
    void expressAndPersistentEntriesShareOneOrder() {
        put("a", PLAIN);
        put("b", EXPRESS);
        put("c", PLAIN);
        put("urgent", new Envelope(9, 0, 0, true, null, null));

        assertThat(drain(Q)).containsExactly("urgent", "a", "b", "c");
    }

    @Test
    void keepsTheEnvelopeAndAnyBytesUnchanged() {
        byte[] payload = new byte[3 << 20];
        new Random(1).nextBytes(payload);
        var envelope = new Envelope(7, 0, Long.MAX_VALUE / 2, false, new OpaqueKey(-1, 2), new OpaqueKey(3, -4));
        store.commit(new Batch().put(payload, envelope, List.of(Q)).put(new byte[0], PLAIN, List.of(Q)))
                .await();
        restart();

        Claim claim = store.claimNext(Q);
        assertThat(claim.entry().envelope()).isEqualTo(envelope);
        assertThat(claim.entry().sizeBytes()).isEqualTo(payload.length);
        assertThat(claim.payload()).isEqualTo(payload);
        assertThat(store.claimNext(Q).payload()).isEmpty();
    }

    @Test
    void aClaimKeepsOthersAwayAndAReleaseRestoresItsPlace() {
        put("a", PLAIN);
        put("b", PLAIN);
        put("c", PLAIN);
        Claim a = store.claimNext(Q);

        assertThat(store.claim(Q, a.entry().id())).isNull();
        Claim b = store.claimNext(Q);
        assertThat(text(b)).isEqualTo("b");
        store.release(b, 0, false);
        store.release(a, 0, false);
        assertThat(drain(Q)).containsExactly("a", "b", "c");
    }

    @Test
    void aRestartEndsClaimsAndKeepsRemovals() {
        put("removed", PLAIN);
        put("held", PLAIN);
        remove(store.claimNext(Q));
        Claim old = store.claimNext(Q);
        restart();

        assertFails(ErrorCode.CONFLICT, () -> remove(old));
        assertThat(drain(Q)).containsExactly("held");
    }

    @Test
    void aStaleClaimFailsItsWholeBatchAndHarmsNobody() {
        put("a", PLAIN);
        put("b", PLAIN);
        Claim stale = store.claimNext(Q);
        store.release(stale, 0, false);
        Claim current = store.claimNext(Q);
        Claim b = store.claimNext(Q);

        assertFails(
                ErrorCode.CONFLICT,
                () -> store.commit(putting("new", PLAIN).remove(b).remove(stale)));
        assertFails(ErrorCode.CONFLICT, () -> store.release(stale, 0, false));
        assertFails(ErrorCode.CONFLICT, () -> store.countDelivery(stale));

        assertThat(store.depth(Q)).isEqualTo(2);
        store.commit(new Batch().remove(current).remove(b)).await();
        assertThat(store.depth(Q)).isZero();
    }

    @Test
    void deliveryCountsSurviveARestartAndAnAttemptCanBeRefunded() {
        put("a", PLAIN);
        Claim claim = store.claimNext(Q);
        store.countDelivery(claim);
        store.release(claim, 0, true);
        assertThat(store.countDelivery(store.claimNext(Q)).attempts()).isEqualTo(1);
        restart();

        Entry entry = store.claimNext(Q).entry();
        assertThat(entry.deliveries()).isEqualTo(2);
        assertThat(entry.attempts()).isEqualTo(1);
    }

    @Test
    void countsCanBeSetEachByItself() {
        put("a", PLAIN);
        Claim claim = store.claimNext(Q);
        store.recount(claim, 1, 0);
        store.release(claim, 0, false);
        Claim again = store.claimNext(Q);
        assertThat(again.entry()).extracting(Entry::deliveries, Entry::attempts).containsExactly(1, 0);

        store.recount(again, 2, 0);
        store.recount(again, 1, 1);
        restart();

        assertThat(store.claimNext(Q).entry())
                .extracting(Entry::deliveries, Entry::attempts)
                .containsExactly(1, 1);
    }

    @Test
    void aSharedPayloadLastsUntilItsLastQueueIsDoneAndCountsAreSeparate() {
        store.commit(new Batch().put("both".getBytes(UTF_8), PLAIN, List.of(Q, OTHER)))
                .await();
        Claim first = store.claimNext(Q);
        store.countDelivery(first);
        remove(first);
        restart();

        Claim second = store.claimNext(OTHER);
        assertThat(text(second)).isEqualTo("both");
        assertThat(second.entry().deliveries()).isZero();
        assertThat(store.occupiedQueues()).containsExactly(OTHER);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aDelayedEntryIsNotEarlyAndHoldsNobodyUp(boolean express) {
        put("later", new Envelope(4, 500, 0, express, null, null));
        put("now", PLAIN);

        store.maintain(499);
        assertThat(drain(Q)).containsExactly("now");
        store.maintain(500);
        assertThat(drain(Q)).containsExactly("later");
    }

    @Test
    void aRetryDelaySpansARestartAndEndsInTheOldPlace() {
        put("retried", PLAIN);
        store.release(store.claimNext(Q), 500, false);
        restart();
        store.maintain(499);
        assertThat(store.claimNext(Q)).isNull();
        put("newer", PLAIN);

        store.maintain(500);
        assertThat(drain(Q)).containsExactly("retried", "newer");
    }

    @Test
    void aDelayStillEndsAfterTheClockHasSteppedBack() {
        store.maintain(1_000_000);
        put("a", PLAIN.withDueAt(500));

        store.maintain(500);
        assertThat(drain(Q)).containsExactly("a");
    }

    @Test
    void thousandsThatFallDueTogetherAllComeInOrder() {
        var batch = new Batch();
        IntStream.range(0, 2500).forEach(i -> batch.put(("" + i).getBytes(UTF_8), PLAIN.withDueAt(9), List.of(Q)));
        store.commit(batch).await();
        assertThat(store.claimNext(Q)).isNull();

        store.maintain(9);
        assertThat(drain(Q))
                .isEqualTo(IntStream.range(0, 2500).mapToObj(String::valueOf).toList());
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anExpiredEntryIsFoundInAnyStateButNotWhileItIsHeld(boolean express) {
        put("held", expiring(100, express));
        put("ready", expiring(100, express));
        put("delayed", expiring(100, express).withDueAt(900));
        put("alive", expiring(101, express));
        Claim held = store.claimNext(Q);

        assertThat(store.claimExpired(99, 10)).isEmpty();
        List<Claim> expired = store.claimExpired(100, 10);
        assertThat(expired).map(StoreTestBase::text).containsExactlyInAnyOrder("ready", "delayed");
        expired.forEach(this::remove);
        store.release(held, 0, false);
        assertThat(store.claimExpired(100, 10)).map(StoreTestBase::text).containsExactly("held");
    }

    @Test
    void aGroupGoesOneAtATimeInSendOrderWhateverItsPriorities() {
        put("g1", grouped(1, 0));
        put("g2", grouped(1, 9));
        put("g3", grouped(1, 5));
        put("other", grouped(2, 0));
        restart();

        Claim first = store.claimNext(Q);
        assertThat(text(first)).isEqualTo("g1");
        assertThat(drain(Q)).containsExactly("other");
        remove(first);
        assertThat(drain(Q)).containsExactly("g2", "g3");
    }

    @Test
    void aGroupWaitsThroughItsOldestEntrysRetryAndOnlyInThatQueue() {
        for (String text : List.of("g1", "g2")) {
            store.commit(new Batch().put(text.getBytes(UTF_8), grouped(1, 4), List.of(Q, OTHER)))
                    .await();
        }
        store.release(store.claimNext(Q), 500, false);

        assertThat(store.claimNext(Q)).isNull();
        assertThat(drain(OTHER)).containsExactly("g1", "g2");
        store.maintain(500);
        assertThat(drain(Q)).containsExactly("g1", "g2");
    }

    @Test
    void anExpressEntryKeepsItsPlaceInAGroup() {
        put("persistent", grouped(1, 4));
        put("express", new Envelope(9, 0, 0, true, grouped(1, 4).group(), null));

        assertThat(drain(Q)).containsExactly("persistent", "express");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void oneBatchCanRemoveAndAddSeveralOfAGroup(boolean oldestFirst) {
        List.of("g1", "g2", "g3").forEach(text -> put(text, grouped(1, 4)));
        List<Entry> entries = store.scan(Scan.of(Q), 10);
        Claim g1 = store.claim(Q, entries.get(0).id());
        Claim g2 = store.claim(Q, entries.get(1).id());

        store.commit(putting("g4", grouped(1, 9)).remove(oldestFirst ? g1 : g2).remove(oldestFirst ? g2 : g1))
                .await();

        assertThat(drain(Q)).containsExactly("g3", "g4");
    }

    @Test
    void aScanPagesThroughEveryStateAndChangesNothing() {
        put("held", grouped(1, 4));
        put("blocked", grouped(1, 4));
        put("express", EXPRESS);
        put("delayed", PLAIN.withDueAt(900));
        put("low", priority(0));
        Claim held = store.claimNext(Q);

        List<Entry> entries = new ArrayList<>(store.scan(Scan.of(Q), 2));
        entries.addAll(store.scan(Scan.of(Q).after(entries.get(1)), 10));

        assertThat(entries)
                .map(entry -> new String(store.peek(Q, entry.id()), UTF_8) + " " + entry.state())
                .containsExactly("held READY", "blocked BLOCKED", "express READY", "delayed DELAYED", "low READY");
        remove(held);
        assertThat(store.peek(Q, held.entry().id())).isNull();
        assertThat(drain(Q)).containsExactly("blocked", "express", "low");
    }

    @Test
    void commitOrderRisesAcrossPrioritiesAndRestarts() {
        put("first", priority(0));
        put("second", priority(9));
        restart();
        put("third", EXPRESS);
        put("fourth", priority(9));

        assertThat(store.scan(Scan.of(Q), 10).stream().sorted(Comparator.comparingLong(store::commitOrder)))
                .map(entry -> new String(store.peek(Q, entry.id()), UTF_8))
                .containsExactly("first", "second", "third", "fourth");
    }

    @Test
    void aScanByCorrelationListsOnlyThatKeyInOrderUntilItIsRemoved() {
        var key = new OpaqueKey(-5, 5);
        put("second", new Envelope(4, 0, 0, false, null, key));
        put("other", new Envelope(4, 0, 0, false, null, new OpaqueKey(-5, 6)));
        put("first", new Envelope(9, 0, 0, false, null, key));
        restart();
        put("third", new Envelope(4, 0, 0, true, null, key));
        put("plain", PLAIN);

        List<Entry> entries = new ArrayList<>(store.scan(Scan.of(Q, key), 2));
        entries.addAll(store.scan(Scan.of(Q, key).after(entries.get(1)), 2));

        assertThat(entries)
                .map(entry -> new String(store.peek(Q, entry.id()), UTF_8))
                .containsExactly("first", "second", "third");
        assertThat(store.scan(Scan.of(OTHER, key), 9)).isEmpty();
        drain(Q);
        assertThat(store.scan(Scan.of(Q, key), 9)).isEmpty();
    }

    @Test
    void aQueuesSizeFollowsItsEntriesThroughARestart() {
        put("12345", PLAIN);
        put("123", PLAIN);
        restart();
        put("1", EXPRESS);
        remove(store.claimNext(Q));

        assertThat(store.usage(Q).bytes()).isEqualTo(4);
    }

    @Test
    void aMoveIsOneStep() {
        put("a", PLAIN);
        store.commit(new Batch().move(store.claimNext(Q), "moved".getBytes(UTF_8), PLAIN, OTHER))
                .await();
        restart();

        assertThat(store.depth(Q)).isZero();
        assertThat(drain(OTHER)).containsExactly("moved");
    }

    @Test
    void aCommitThatNobodyAwaitsStillArrives() {
        store.commit(putting("a", PLAIN));

        store.maintain(0);
        await().untilAsserted(() -> assertThat(drain(Q)).containsExactly("a"));
    }

    @Test
    void theListenerHearsOfEachEntryThatBecomesClaimable() {
        var heard = new AtomicInteger();
        store.setListener(entry -> heard.addAndGet(entry.state() == Entry.State.READY ? 1 : 0));

        put("g1", grouped(1, 4));
        put("g2", grouped(1, 4));
        await().until(() -> heard.get() == 1);
        store.release(store.claimNext(Q), 500, false);
        store.maintain(500);
        await().until(() -> heard.get() == 2);
        remove(store.claimNext(Q));
        await().until(() -> heard.get() == 3);
    }

    @Test
    void aPreparedBranchHidesItsPutsAndHoldsItsClaimsThroughRestarts() {
        put("in", expiring(100, false));
        Claim claim = store.claimNext(Q);
        store.prepare(BRANCH, putting("out", PLAIN).remove(claim));
        assertFails(ErrorCode.CONFLICT, () -> store.release(claim, 0, false));
        restart();
        restart();

        assertThat(store.preparedBranches()).containsExactly(BRANCH);
        assertThat(store.claimNext(Q)).isNull();
        assertThat(store.claimExpired(100, 10)).isEmpty();
        assertThat(store.commitPrepared(BRANCH.id())).isTrue();
        restart();
        assertThat(store.preparedBranches()).isEmpty();
        assertThat(drain(Q)).containsExactly("out");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aRolledBackBranchDropsItsPutsAndHandsBackItsClaims(boolean restarted) {
        put("in", PLAIN);
        store.prepare(BRANCH, putting("out", PLAIN).remove(store.claimNext(Q)));
        if (restarted) {
            restart();
        }

        List<Claim> claims = store.rollbackPrepared(BRANCH.id());

        assertThat(store.claimNext(Q)).isNull();
        claims.forEach(claim -> store.release(claim, 0, false));
        assertThat(drain(Q)).containsExactly("in");
        restart();
        assertThat(store.preparedBranches()).isEmpty();
    }

    @Test
    void aPreparedBranchWithExpressWorkCanCommitAfterARestart() {
        put("in", EXPRESS);
        store.prepare(BRANCH, putting("out", PLAIN).remove(store.claimNext(Q)));
        restart();

        assertThat(store.commitPrepared(BRANCH.id())).isTrue();
        assertThat(drain(Q)).containsExactly("out");
    }

    @Test
    void aPreparedPutJoinsItsGroupWhenItCommits() {
        store.prepare(BRANCH, putting("prepared", grouped(1, 4)));
        put("committed", grouped(1, 4));
        store.commitPrepared(BRANCH.id());

        assertThat(drain(Q)).containsExactly("committed", "prepared");
    }

    @Test
    void aBranchIsPreparedOnceAndFinishedOnce() {
        store.prepare(BRANCH, putting("a", PLAIN));

        assertFails(ErrorCode.CONFLICT, () -> store.prepare(BRANCH, putting("b", PLAIN)));
        assertThat(store.commitPrepared(BRANCH.id())).isTrue();
        assertThat(store.commitPrepared(BRANCH.id())).isFalse();
        assertThat(store.rollbackPrepared(BRANCH.id())).isNull();
        assertThat(drain(Q)).containsExactly("a");
    }

    @Test
    void aCatalogueChangeNeedsTheCurrentVersionOrItsWholeBatchFails() {
        store.commit(new Batch().change("k", CatalogueEntry.ABSENT, new byte[] {1}))
                .await();
        long first = store.readCatalogue("k").version();
        store.commit(new Batch().change("k", first, null)).await();
        store.commit(new Batch().change("k", CatalogueEntry.ABSENT, new byte[] {2}))
                .await();
        restart();

        for (long stale : List.of(first, CatalogueEntry.ABSENT)) {
            assertFails(
                    ErrorCode.CONFLICT, () -> store.commit(putting("a", PLAIN).change("k", stale, new byte[0])));
        }
        assertThat(store.readCatalogue("k").value()).containsExactly(2);
        assertThat(store.depth(Q)).isZero();
    }

    @Test
    void theCatalogueListsByLiteralPrefix() {
        var batch = new Batch();
        List.of("a_/x", "a_/X", "a_/é'%😀", "ab/x", "a_0").forEach(key -> batch.change(key, 0, new byte[0]));
        store.commit(batch).await();

        assertThat(store.listCatalogue("a_/"))
                .map(CatalogueEntry::key)
                .containsExactlyInAnyOrder("a_/x", "a_/X", "a_/é'%😀");
    }

    @Test
    void anInterruptedThreadHarmsNeitherItselfNorTheStore() {
        Thread.currentThread().interrupt();
        put("a", PLAIN);
        store.maintain(0);

        assertThat(Thread.interrupted()).isTrue();
        put("b", PLAIN);
        assertThat(drain(Q)).containsExactly("a", "b");
    }

    @Test
    void aClosedStoreRefusesWork() {
        put("a", PLAIN);
        Claim claim = store.claimNext(Q);
        store.close();

        assertFails(ErrorCode.CLOSED, () -> store.claimNext(Q));
        assertFails(ErrorCode.CLOSED, () -> remove(claim));
        assertFails(ErrorCode.CLOSED, store::preparedBranches);
    }

    @Test
    void competingConsumersGetEachEntryOnceAndEachGroupInOrder() throws Exception {
        int senders = 6;
        int each = 300;
        Map<String, List<Integer>> received = new ConcurrentHashMap<>();
        var left = new AtomicInteger(senders * each);
        List<Callable<Void>> tasks = new ArrayList<>();
        for (int sender = 0; sender < senders; sender++) {
            int group = sender;
            tasks.add(() -> {
                IntStream.range(0, each).forEach(i -> put(group + ":" + i, grouped(group, i % 10)));
                return null;
            });
            tasks.add(() -> {
                while (left.get() > 0 && !Thread.currentThread().isInterrupted()) {
                    Claim claim = store.claimNext(Q);
                    if (claim == null) {
                        LockSupport.parkNanos(100_000);
                        continue;
                    }
                    String[] parts = text(claim).split(":", -1);
                    received.computeIfAbsent(parts[0], key -> new CopyOnWriteArrayList<>())
                            .add(Integer.valueOf(parts[1]));
                    remove(claim);
                    left.decrementAndGet();
                }
                return null;
            });
        }
        ExecutorService threads = Executors.newCachedThreadPool();
        try {
            for (Future<Void> task : threads.invokeAll(tasks)) {
                task.get();
            }
        } finally {
            threads.shutdownNow();
        }

        List<Integer> inOrder = IntStream.range(0, each).boxed().toList();
        assertThat(received)
                .hasSize(senders)
                .allSatisfy((group, numbers) -> assertThat(numbers).isEqualTo(inOrder));
    }

    @ParameterizedTest
    @ValueSource(longs = {3, 4, 5, 6})
    @Tag("slow")
    void moreHistoriesMatchTheModel(long seed) {
        anyHistoryMatchesASimpleModel(seed);
    }

    @ParameterizedTest
    @ValueSource(longs = {1, 2})
    void anyHistoryMatchesASimpleModel(long seed) {
        var history = new ModelledHistory(new Random(seed), () -> store, this::restart);

        for (int step = 0; step < 3000; step++) {
            history.step();
        }
        history.finish();
    }
}
