package dev.waybill.insurance.service;

import dev.waybill.insurance.domain.AddressChange;
import dev.waybill.insurance.domain.Answer;
import dev.waybill.insurance.messaging.Outbox;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.time.Instant;
import java.util.Optional;

/** Combines the hosts' answers, in the transaction of the delivery that brought them. */
@ApplicationScoped
public class Answers {
    @Inject
    private Records records;

    @Inject
    private Outbox outbox;

    /** Returns false if the database does not have the change. The lock waits out its commit, so it never will. */
    public boolean record(Answer answer) {
        Optional<AddressChange> change = records.lockMember(answer.memberId())
                .flatMap(member -> records.change(answer.reference()))
                .filter(found -> found.member().id().equals(answer.memberId()));
        change.ifPresent(found -> apply(answer, found));
        return change.isPresent();
    }

    private void apply(Answer answer, AddressChange change) {
        boolean wasConfirmed = change.isConfirmed();
        change.record(answer, Instant.now());
        if (change.isConfirmed() && !wasConfirmed) {
            outbox.requestNotice(change);
        }
    }
}
