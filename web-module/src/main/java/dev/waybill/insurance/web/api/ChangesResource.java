package dev.waybill.insurance.web.api;

import dev.waybill.insurance.domain.Address;
import dev.waybill.insurance.domain.AddressChange;
import dev.waybill.insurance.domain.Denied;
import dev.waybill.insurance.domain.Form;
import dev.waybill.insurance.domain.Notice;
import dev.waybill.insurance.domain.References;
import dev.waybill.insurance.service.Changes;
import dev.waybill.insurance.service.Notices;
import dev.waybill.insurance.web.http.Body;
import dev.waybill.insurance.web.http.Problem;
import dev.waybill.insurance.web.http.Replies;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonObject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Request;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Submits an address change, and reports on it. */
@Path("address-changes")
@ApplicationScoped
public class ChangesResource {
    @Inject
    private Changes changes;

    @Inject
    private Notices notices;

    @Inject
    private Views views;

    @POST
    public Response submit(@HeaderParam("Idempotency-Key") @Nullable String key, @Context UriInfo uri, Body body) {
        if (key != null && !key.matches("[ -~]{1,255}")) {
            throw Problem.BAD_REQUEST.exception("An Idempotency-Key has 1 to 255 printable ASCII characters.");
        }
        Form form = new Form(body.texts("memberId", "street", "city", "state", "zip"));
        String memberId = form.memberId();
        Address address = form.address();
        form.check();
        AddressChange change = changes.submit(memberId, address, key);
        return accepted(uri, change, views.change(change));
    }

    @GET
    @Path("{reference}")
    public Response show(@PathParam("reference") String reference, @Context Request request) {
        return Replies.tagged(request, views.change(changes.find(References.tidy(reference))))
                .build();
    }

    @GET
    @Path("{reference}/notice")
    public Response showNotice(@PathParam("reference") String reference) {
        Notice notice = notices.of(List.of(changes.find(References.tidy(reference)))).stream()
                .findFirst()
                .orElseThrow(() -> new Denied(Denied.Why.NOT_FOUND, "This change has no confirmation notice."));
        return Replies.ok(views.notice(notice)).build();
    }

    /** The answer to a request whose work is now durably queued. */
    static Response accepted(UriInfo uri, AddressChange change, JsonObject json) {
        return Replies.ok(json)
                .status(Response.Status.ACCEPTED)
                .header(HttpHeaders.LOCATION, uri.getBaseUri().getPath() + "address-changes/" + change.reference())
                .header(HttpHeaders.RETRY_AFTER, 1)
                .build();
    }
}
