package dev.waybill.insurance.service;

import dev.waybill.insurance.domain.AddressChange;
import dev.waybill.insurance.domain.Denied;
import dev.waybill.insurance.domain.Form;
import dev.waybill.insurance.domain.InvalidFields;
import dev.waybill.insurance.domain.Member;
import dev.waybill.insurance.domain.References;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.Stateless;
import jakarta.inject.Inject;
import java.util.List;
import java.util.Optional;

/** Looks members up, and takes them in from the insurer's records. */
@Stateless
@RolesAllowed(Roles.AGENTS)
public class Members {
    @Inject
    private Records records;

    @Inject
    private Settings settings;

    /** A member and the newest change made for them, which an agent should see before making another. */
    public record Profile(Member member, Optional<AddressChange> latestChange) {}

    public Profile find(String id) {
        return records.member(id)
                .filter(records::isVisible)
                .map(this::profile)
                .orElseThrow(() -> new Denied(Denied.Why.NOT_FOUND, "No member has this number."));
    }

    /** Finds by a whole member number or change reference, or else by part of a number or name. */
    public List<Profile> search(String query, int most) {
        return records
                .member(Form.tidyMemberId(query))
                .or(() -> records.change(References.tidy(query)).map(AddressChange::member))
                .filter(records::isVisible)
                .map(List::of)
                .orElseGet(() -> records.membersLike(query, most))
                .stream()
                .map(this::profile)
                .toList();
    }

    /** Adds or updates a member, and returns whether they are new. */
    @RolesAllowed(Roles.ADMINISTRATORS)
    public boolean put(String id, Member.Details details) {
        if (settings.isDemo()) {
            throw new Denied(
                    Denied.Why.DEMO_RUNNING, "The demo's hosts are simulated. Start without the demo to add members.");
        }
        Optional<Member> known = records.lockMember(id);
        if (known.isEmpty()) {
            records.insert(new Member(id, details, false));
        } else if (known.get().isDemo()) {
            throw new InvalidFields(
                    "memberId",
                    "The demo uses this number in this database. Keep real members in a database of their own.");
        } else {
            known.get().update(details);
        }
        return known.isEmpty();
    }

    private Profile profile(Member member) {
        return new Profile(member, records.latestChange(member));
    }
}
