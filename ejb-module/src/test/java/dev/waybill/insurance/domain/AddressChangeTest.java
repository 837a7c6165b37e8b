package dev.waybill.insurance.domain;

import static dev.waybill.insurance.domain.Host.HEALTH;
import static dev.waybill.insurance.domain.Host.RETIREMENT;
import static dev.waybill.insurance.domain.Office.DETAILS;
import static dev.waybill.insurance.domain.Office.NOW;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.insurance.domain.AddressChange.Resolution;
import dev.waybill.insurance.domain.AddressChange.Status;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class AddressChangeTest {
    private static final Duration CLAIM = Duration.ofMinutes(10);

    private final Office office = new Office();

    @Test
    void aChangeCompletesOnlyWhenBothHostsHaveAppliedIt() {
        AddressChange change = office.submit("CA");
        office.run(HEALTH);
        assertThat(change.status()).isEqualTo(Status.PENDING);
        assertThat(office.member.address()).isEqualTo(DETAILS.address());

        office.run(RETIREMENT);
        assertThat(change.status()).isEqualTo(Status.COMPLETED);
        assertEveryoneHolds(change.requested());
    }

    @Test
    void aRefusalOpensACallbackWithoutWaitingForTheOtherHost() {
        AddressChange change = office.submit("NV");
        office.run(HEALTH);

        assertThat(change.status()).isEqualTo(Status.NEEDS_CALLBACK);
        assertThat(change.reason()).isEqualTo("California Select HMO is not valid in Nevada.");
        assertThat(change.offeredPlans()).contains("Nevada Select HMO");
    }

    @Test
    void aPickedPlanResolvesTheChangeOnceBothHostsHaveIt() {
        AddressChange change = refused();
        assertThat(change.resolve("ann", "nevada choice ppo", NOW).plan()).isEqualTo("Nevada Choice PPO");
        assertThat(change.status()).isEqualTo(Status.PENDING);

        office.deliver(HEALTH, change.order());
        office.deliver(RETIREMENT, change.order());
        office.run();
        assertThat(change.status()).isEqualTo(Status.RESOLVED);
        assertThat(change.resolution()).contains(Resolution.PLAN_CHANGED);
        assertThat(office.member.plan()).isEqualTo("Nevada Choice PPO");
        assertEveryoneHolds(change.requested());
    }

    @Test
    void aPlanThatIsNotOnOfferLeavesTheCallbackOpen() {
        AddressChange change = refused();
        for (String plan : List.of("", "Texas Select HMO")) {
            assertThatThrownBy(() -> change.resolve("ann", plan, NOW))
                    .isInstanceOf(InvalidFields.class)
                    .hasMessageContaining("Nevada Select HMO");
        }
        assertThat(change.status()).isEqualTo(Status.NEEDS_CALLBACK);
    }

    @Test
    void withdrawingUndoesTheHalfThatWasApplied() {
        AddressChange change = refused();
        assertThat(office.member.addressAt(RETIREMENT)).isEqualTo(change.requested());

        office.withdraw(change);
        office.runBoth();
        assertThat(change.status()).isEqualTo(Status.RESOLVED);
        assertThat(change.resolution()).contains(Resolution.WITHDRAWN);
        assertEveryoneHolds(DETAILS.address());
    }

    @Test
    void withdrawingSkipsASupersededAddress() {
        refused();
        AddressChange second = refused();
        office.withdraw(second);
        office.runBoth();
        assertEveryoneHolds(DETAILS.address());
    }

    @Test
    void withdrawingKeepsAnEarlierChangeThatAnOfflineHostHasNotSeen() {
        AddressChange first = office.submit("CA");
        AddressChange second = office.submit("NV");
        office.run(HEALTH);

        office.withdraw(second);
        office.runBoth();
        assertThat(first.status()).isEqualTo(Status.COMPLETED);
        assertEveryoneHolds(first.requested());
    }

    @Test
    void withdrawingBringsBackAnEarlierChangeThatOnlyFailedButNotTwice() {
        AddressChange failed = office.submit("CA");
        AddressChange mistake = office.submit("NV");
        office.poison(RETIREMENT);
        office.runBoth();

        office.withdraw(mistake);
        assertThat(mistake.order().address()).isEqualTo(failed.requested());
        office.poison(RETIREMENT);
        office.withdraw(mistake);
        office.runBoth();
        assertEveryoneHolds(DETAILS.address());
    }

    @Test
    void withdrawingAlsoUndoesAHalfAppliedPlan() {
        AddressChange change = refused();
        office.resolve(change);
        office.run(HEALTH);
        office.poison(RETIREMENT);

        office.withdraw(change);
        office.runBoth();
        assertThat(office.at(HEALTH).plan()).isEqualTo(DETAILS.plan());
        assertEveryoneHolds(DETAILS.address());
    }

    @Test
    void aLaterChangeSupersedesAnOpenCallback() {
        AddressChange first = refused();
        first.openCallback().take("bob", NOW, CLAIM);
        AddressChange second = office.submit("CA");

        assertThat(first.status()).isEqualTo(Status.RESOLVED);
        assertThat(first.resolution()).contains(Resolution.SUPERSEDED);
        assertThatThrownBy(() -> office.resolve(first)).hasMessageContaining("later change");
        assertThatThrownBy(() -> office.withdraw(first)).hasMessageContaining("later change");
        office.runBoth();
        assertEveryoneHolds(second.requested());
    }

    @Test
    void aRefusalThatArrivesAfterALaterChangeOpensNoCallback() {
        AddressChange first = office.submit("NV");
        AddressChange second = office.submit("CA");
        office.runBoth();

        assertThat(first.resolution()).contains(Resolution.SUPERSEDED);
        assertEveryoneHolds(second.requested());
    }

    @Test
    void replayingADeadOrderDoesNotOverwriteANewerAddress() {
        Order old = office.submit("CA").order();
        office.poison(RETIREMENT);
        AddressChange second = office.submit("CA");
        office.runBoth();

        office.deliver(RETIREMENT, old);
        office.run();
        assertEveryoneHolds(second.requested());
    }

    @Test
    void aPoisonedChangeBecomesACallbackAndCanBeSentAgain() {
        AddressChange change = office.submit("CA");
        office.poison(HEALTH);
        assertThat(change.status()).isEqualTo(Status.NEEDS_CALLBACK);

        office.resolve(change);
        office.runBoth();
        assertThat(change.resolution()).contains(Resolution.RETRIED);
        assertEveryoneHolds(change.requested());
    }

    @Test
    void aRepeatedRefusalDoesNotReopenASettledCallback() {
        AddressChange change = refused();
        Order first = change.order();
        office.resolve(change);

        office.deliver(HEALTH, first);
        office.run();
        assertThat(change.status()).isEqualTo(Status.PENDING);
    }

    @Test
    void aHostThatIsAheadOfARestoredDatabaseIsCaughtUpWith() {
        Address elsewhere = new Address("9 Lost Lane", "Fresno", "CA", "93721");
        office.hosts.get(HEALTH).handle("lost", new Order("LOST", Office.MEMBER_ID, 7, elsewhere, null, true));
        AddressChange change = office.submit("CA");
        office.runBoth();
        assertThat(change.status()).isEqualTo(Status.NEEDS_CALLBACK);

        office.resolve(change);
        office.runBoth();
        assertEveryoneHolds(change.requested());
    }

    @Test
    void onlyOneAgentHoldsACallbackUntilTheClaimLapses() {
        AddressChange change = refused();
        Callback callback = change.openCallback();
        callback.take("ann", NOW, CLAIM);

        var justBefore = NOW.plus(CLAIM).minusMillis(1);
        assertThatThrownBy(() -> callback.take("bob", justBefore, CLAIM)).hasMessageContaining("ann has already taken");
        assertThatThrownBy(() -> callback.release("bob", justBefore)).isInstanceOf(Denied.class);
        assertThatThrownBy(() -> callback.noteNoAnswer("bob", justBefore)).isInstanceOf(Denied.class);
        assertThatThrownBy(() -> change.withdraw("bob", null, justBefore)).isInstanceOf(Denied.class);
        assertThatThrownBy(() -> change.resolve("bob", "Nevada Select HMO", justBefore))
                .isInstanceOf(Denied.class);

        callback.take("bob", NOW.plus(CLAIM), CLAIM);
        assertThat(callback.takenBy(NOW.plus(CLAIM))).contains("bob");
    }

    @Test
    void noAnswerIsCountedAndFreesTheCallback() {
        Callback callback = refused().openCallback();
        callback.take("ann", NOW, CLAIM);
        callback.noteNoAnswer("ann", NOW);

        assertThat(callback.takenBy(NOW)).isEmpty();
        assertThat(callback.unansweredCalls()).isEqualTo(1);
        assertThat(callback.lastUnansweredAt()).contains(NOW);
    }

    @Test
    void onlyTheSameSettlementByTheSameAgentIsARepeat() {
        AddressChange change = refused();
        office.resolve(change);

        assertThat(change.wasSettled("ann", false, "Nevada Select HMO")).isTrue();
        assertThat(change.wasSettled("ann", false, "Nevada Choice PPO")).isFalse();
        assertThat(change.wasSettled("ann", true, "")).isFalse();
        assertThat(change.wasSettled("bob", false, "Nevada Select HMO")).isFalse();
    }

    @Test
    void theInsurersRecordsCannotMoveAMemberDuringAChange() {
        AddressChange change = office.submit("CA");
        var moved = new Member.Details("New Name", "555-0100", DETAILS.plan(), change.requested());

        assertThatThrownBy(() -> office.member.update(moved)).hasMessageContaining(change.reference());
        office.runBoth();
        office.member.update(moved);
        assertThat(office.member.name()).isEqualTo("New Name");
    }

    private AddressChange refused() {
        AddressChange change = office.submit("NV");
        office.runBoth();
        return change;
    }

    private void assertEveryoneHolds(Address address) {
        assertThat(office.member.address()).isEqualTo(address);
        for (Host host : Host.values()) {
            assertThat(office.at(host).address()).as(host.id()).isEqualTo(address);
            assertThat(office.member.addressAt(host))
                    .as("record of " + host.id())
                    .isEqualTo(address);
        }
    }
}
