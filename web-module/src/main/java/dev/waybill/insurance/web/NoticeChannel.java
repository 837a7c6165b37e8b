package dev.waybill.insurance.web;

import dev.waybill.insurance.domain.Denied;
import dev.waybill.insurance.messaging.NoticeRequest;
import dev.waybill.insurance.service.Notices;
import dev.waybill.reactive.NotNow;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import org.eclipse.microprofile.reactive.messaging.Incoming;

/** Has each confirmed change's notice written. It is in the WAR because an EAR's EJB jar cannot see the WAR's libraries. */
@ApplicationScoped
public class NoticeChannel {
    @Inject
    private Notices notices;

    /** The ack follows the database's commit, so a crash between them repeats the request, and that is harmless. */
    @Incoming("notices")
    public void write(NoticeRequest request) {
        try {
            notices.write(request.memberId(), request.reference());
        } catch (Denied e) {
            throw e.why() == Denied.Why.DATABASE_DOWN ? new NotNow("The database cannot be reached") : e;
        }
    }
}
