package dev.waybill.insurance.service;

import dev.waybill.insurance.domain.AddressChange;
import dev.waybill.insurance.domain.Notice;
import jakarta.annotation.security.PermitAll;
import jakarta.annotation.security.RolesAllowed;
import jakarta.ejb.Stateless;
import jakarta.inject.Inject;
import java.lang.System.Logger.Level;
import java.time.Instant;
import java.time.ZoneId;
import java.util.List;
import java.util.Optional;

/** Writes confirmation notices, and finds them again. */
@Stateless
@RolesAllowed(Roles.AGENTS)
public class Notices {
    private static final System.Logger LOG = System.getLogger(Notices.class.getName());

    @Inject
    private Records records;

    /** Does nothing the second time. The lock waits out the commit that confirmed the change. */
    @PermitAll
    public void write(String memberId, String reference) {
        Optional<AddressChange> change = records.lockMember(memberId)
                .flatMap(member -> records.change(reference))
                .filter(AddressChange::isConfirmed);
        if (change.isEmpty()) {
            LOG.log(Level.WARNING, "A notice was asked for a change that the database does not have as finished");
        } else if (records.notices(List.of(reference)).isEmpty()) {
            records.insert(new Notice(change.get(), Instant.now(), ZoneId.systemDefault()));
        }
    }

    /** The notices that these changes have so far. */
    public List<Notice> of(List<AddressChange> changes) {
        return records.notices(changes.stream().map(AddressChange::reference).toList());
    }
}
