package dev.waybill.insurance.service;

import dev.waybill.insurance.domain.AddressChange;
import dev.waybill.insurance.domain.AddressChange.Status;
import dev.waybill.insurance.domain.InvalidFields;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.Stateless;
import jakarta.inject.Inject;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;

/** What a supervisor sees of everybody's work, and does about it. */
@Stateless
@RolesAllowed(Roles.SUPERVISORS)
public class Supervision {
    /** Longer than a claim, because the agent may be in another call. */
    private static final Duration ASSIGNMENT = Duration.ofHours(1);

    @Inject
    private Records records;

    @Inject
    private Roster roster;

    /** Unfinished changes, oldest first, from just after the one submitted at this time with this reference. */
    public List<AddressChange> openWork(long afterMillis, String afterReference, int most) {
        return records.unfinished(afterMillis, afterReference, most);
    }

    public long countOpenWork() {
        return records.count(Status.PENDING, Status.NEEDS_CALLBACK);
    }

    /** With no agent, it frees the call-back for anyone. */
    public AddressChange assign(String reference, String typedAgent) {
        String agent = typedAgent.strip().toLowerCase(Locale.ROOT);
        // A mistyped name would keep the call-back from everyone.
        if (!agent.isEmpty()
                && !roster.agents().contains(agent)
                && records.submittedBy(agent, 1).isEmpty()) {
            throw new InvalidFields("agent", "No agent of this name has used the desk.");
        }
        AddressChange change = records.lockVisibleChange(reference);
        change.openCallback().assign(agent, Instant.now(), agent.isEmpty() ? Duration.ZERO : ASSIGNMENT);
        return change;
    }
}
