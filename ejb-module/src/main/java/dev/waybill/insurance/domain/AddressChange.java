package dev.waybill.insurance.domain;

import dev.waybill.insurance.domain.Verdict.Outcome;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One request to move a member, from the submit until both hosts agree or a later change replaces it.
 *
 * <p>A change has one current {@link Order}. Only the member's latest change can open a call-back, and only an open
 * call-back can make a further order. So the newest order always belongs to the newest change, and since hosts honour
 * versions, nothing older can overwrite it. Callers hold the member's lock. Mapped in orm.xml.
 */
public class AddressChange {
    public enum Status {
        PENDING,
        COMPLETED,
        NEEDS_CALLBACK,
        RESOLVED
    }

    /** How a change that did not simply complete was dealt with. */
    public enum Resolution {
        PLAN_CHANGED,
        RETRIED,
        WITHDRAWN,
        SUPERSEDED
    }

    /** Who asks for a change and when, with the key that makes asking again harmless. */
    public record Submission(
            String reference, String agent, @Nullable String idempotencyKey, Instant time) {}

    private String reference;
    private Member member;
    private String submittedBy;
    private @Nullable String idempotencyKey;
    private long submittedAtMillis;
    private AddressColumns previous;
    private AddressColumns requested;

    private Status status = Status.PENDING;
    private @Nullable Resolution resolution;
    private @Nullable String settledBy;
    private @Nullable Callback callback;

    /** Superseded, though no host refused it. The member still wants it if the later change is withdrawn. */
    private boolean restorable;

    // The current order, and what each host made of it. An outcome is null until the host answers.
    private long orderVersion;
    private long orderedAtMillis;
    private AddressColumns orderAddress;
    private @Nullable String orderPlan;
    private @Nullable Outcome healthOutcome;
    private String healthReason = "";
    private @Nullable String appliedPlan;
    private String offeredPlans = "";
    private @Nullable Outcome retirementOutcome;
    private String retirementReason = "";

    @SuppressWarnings("NullAway.Init") // JPA sets the fields.
    protected AddressChange() {}

    private AddressChange(Submission submission, Member member, Address from, Address to) {
        this.member = member;
        reference = submission.reference();
        submittedBy = submission.agent();
        idempotencyKey = submission.idempotencyKey();
        submittedAtMillis = submission.time().toEpochMilli();
        previous = new AddressColumns(from);
        requested = new AddressColumns(to);
        orderAddress = new AddressColumns(to);
    }

    /** Starts a change, which supersedes the open call-back of the member's {@code latest} one. */
    public static AddressChange submit(
            Submission submission, Member member, Address address, @Nullable AddressChange latest) {
        if (latest != null && latest.status == Status.NEEDS_CALLBACK) {
            latest.supersede();
        }
        Address from = latest != null && latest.status == Status.PENDING
                ? latest.order().address()
                : member.address();
        AddressChange change = new AddressChange(submission, member, from, address);
        change.issue(address, null, submission.time());
        return change;
    }

    /** Takes in a host's answer. A repeat, or an answer to an earlier order, only says what the host holds. */
    public void record(Answer answer, Instant now) {
        Verdict verdict = answer.verdict();
        Holding holds = verdict.holds();
        if (holds != null) {
            member.hostHolds(answer.host(), holds);
        }
        if (answer.version() != orderVersion || outcomeAt(answer.host()).isPresent()) {
            return;
        }
        if (answer.host() == Host.HEALTH) {
            healthOutcome = verdict.outcome();
            healthReason = verdict.reason();
            offeredPlans = String.join("\n", verdict.plans());
            appliedPlan = healthOutcome == Outcome.APPLIED && holds != null ? holds.plan() : null;
        } else {
            retirementOutcome = verdict.outcome();
            retirementReason = verdict.reason();
        }
        if (verdict.outcome() == Outcome.REFUSED) {
            restorable = false;
        }
        if (status == Status.PENDING) {
            advance(verdict.outcome(), now);
        }
    }

    private void advance(Outcome newest, Instant now) {
        if (healthOutcome == Outcome.APPLIED && retirementOutcome == Outcome.APPLIED) {
            status = resolution == null ? Status.COMPLETED : Status.RESOLVED;
            member.bothHostsApplied(target());
        } else if (newest != Outcome.APPLIED) {
            if (reference.equals(member.latestChange())) {
                status = Status.NEEDS_CALLBACK;
                callback = new Callback(now);
            } else {
                supersede();
            }
        }
    }

    /** Settles the call-back by sending the order again: with the plan that the member picked, if any were on offer. */
    public Order resolve(String agent, String pickedPlan, Instant now) {
        openCallback().requireOpenTo(agent, now);
        List<String> offered = offeredPlans();
        if (offered.isEmpty() && !pickedPlan.isEmpty()) {
            throw new InvalidFields("plan", "No plans are on offer. Leave the plan out to send the change again.");
        }
        String plan = offered.isEmpty()
                ? orderPlan
                : offered.stream()
                        .filter(pickedPlan::equalsIgnoreCase)
                        .findFirst()
                        .orElseThrow(() -> new InvalidFields(
                                "plan", "Pick one of the plans on offer: " + String.join(", ", offered) + "."));
        if (resolution != Resolution.WITHDRAWN) {
            resolution = plan == null ? Resolution.RETRIED : Resolution.PLAN_CHANGED;
        }
        settledBy = agent;
        return issue(orderAddress.value(), plan, now);
    }

    /**
     * Settles the call-back by sending both hosts back to the newest address that still stands.
     *
     * @param earlier the member's newest change that {@link #stands()}
     */
    public Order withdraw(String agent, @Nullable AddressChange earlier, Instant now) {
        openCallback().requireOpenTo(agent, now);
        Holding back = member.agreed();
        if (earlier != null && earlier.orderVersion > back.version()) {
            back = earlier.target();
            // This change carries that address from now on. If it fails again, withdrawing again goes further back.
            earlier.restorable = false;
        }
        resolution = Resolution.WITHDRAWN;
        settledBy = agent;
        return issue(back.address(), back.plan(), now);
    }

    /** Whether both hosts have applied the address that the member asked for. That is final, and earns a {@link Notice}. */
    public boolean isConfirmed() {
        return status == Status.COMPLETED
                || (status == Status.RESOLVED
                        && (resolution == Resolution.PLAN_CHANGED || resolution == Resolution.RETRIED));
    }

    /** Whether it is unfinished through no fault of its own, so that withdrawing a later change must not lose it. */
    public boolean stands() {
        return status == Status.PENDING || restorable;
    }

    /** Whether this agent has just settled the call-back in this way, so that asking again is a repeat. */
    public boolean wasSettled(String agent, boolean withdrawn, String pickedPlan) {
        return callback == null
                && agent.equals(settledBy)
                && resolution != Resolution.SUPERSEDED
                && withdrawn == (resolution == Resolution.WITHDRAWN)
                && (pickedPlan.isEmpty() || pickedPlan.equalsIgnoreCase(orderPlan));
    }

    private Order issue(Address address, @Nullable String plan, Instant now) {
        status = Status.PENDING;
        callback = null;
        orderVersion = member.nextVersionFor(reference);
        orderedAtMillis = now.toEpochMilli();
        orderAddress = new AddressColumns(address);
        orderPlan = plan;
        healthOutcome = null;
        healthReason = "";
        appliedPlan = null;
        offeredPlans = "";
        retirementOutcome = null;
        retirementReason = "";
        return order();
    }

    private void supersede() {
        status = Status.RESOLVED;
        resolution = Resolution.SUPERSEDED;
        restorable = healthOutcome != Outcome.REFUSED && retirementOutcome != Outcome.REFUSED;
        callback = null;
    }

    private Holding target() {
        return new Holding(orderVersion, orderAddress.value(), appliedPlan != null ? appliedPlan : orderPlan);
    }

    /** Returns the call-back, or throws {@link Denied} with what became of it. */
    public Callback openCallback() {
        if (callback != null) {
            return callback;
        }
        throw new Denied(
                Denied.Why.CALLBACK_CLOSED,
                resolution == Resolution.SUPERSEDED
                        ? "A later change for this member has replaced this one."
                        : settledBy != null
                                ? settledBy + " has already settled this call-back."
                                : "This change needs no call-back.");
    }

    public Order order() {
        return new Order(reference, member.id(), orderVersion, orderAddress.value(), orderPlan, member.isDemo());
    }

    public Optional<Outcome> outcomeAt(Host host) {
        return Optional.ofNullable(host == Host.HEALTH ? healthOutcome : retirementOutcome);
    }

    /** Why the current order did not go through, in the hosts' words. Empty if nothing went wrong. */
    public String reason() {
        return Stream.of(healthReason, retirementReason)
                .filter(reason -> !reason.isEmpty())
                .collect(Collectors.joining(" "));
    }

    public List<String> offeredPlans() {
        return offeredPlans.lines().toList();
    }

    public boolean asksFor(String memberId, Address address) {
        return member.id().equals(memberId) && requested().equals(address);
    }

    public String reference() {
        return reference;
    }

    public Member member() {
        return member;
    }

    public String submittedBy() {
        return submittedBy;
    }

    public Optional<String> idempotencyKey() {
        return Optional.ofNullable(idempotencyKey);
    }

    public Instant submittedAt() {
        return Instant.ofEpochMilli(submittedAtMillis);
    }

    public Instant orderedAt() {
        return Instant.ofEpochMilli(orderedAtMillis);
    }

    public Address previous() {
        return previous.value();
    }

    public Address requested() {
        return requested.value();
    }

    public Status status() {
        return status;
    }

    public Optional<Resolution> resolution() {
        return Optional.ofNullable(resolution);
    }

    public Optional<String> settledBy() {
        return Optional.ofNullable(settledBy);
    }
}
