package dev.waybill.insurance.web.api;

import dev.waybill.insurance.domain.AddressChange;
import dev.waybill.insurance.domain.Form;
import dev.waybill.insurance.domain.References;
import dev.waybill.insurance.hosts.Wire;
import dev.waybill.insurance.service.Callbacks;
import dev.waybill.insurance.web.http.Body;
import dev.waybill.insurance.web.http.Problem;
import dev.waybill.insurance.web.http.Replies;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.DefaultValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.QueryParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Request;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The open call-backs, and what an agent does with one. */
@Path("callbacks")
@RequestScoped
public class CallbacksResource {
    private static final int PAGE_SIZE = 250;
    private static final Pattern CURSOR = Pattern.compile("([0-9]{1,18})_([A-Z0-9-]{0,9})");

    @Inject
    private Callbacks callbacks;

    @Inject
    private Views views;

    @Context
    private UriInfo uri;

    @GET
    public Response list(@QueryParam("after") @DefaultValue("0_") String after, @Context Request request) {
        Matcher cursor = CURSOR.matcher(after);
        if (!cursor.matches()) {
            throw Problem.BAD_REQUEST.exception("Take 'after' from the 'next' link of the page before.");
        }
        List<AddressChange> found = callbacks.open(Long.parseLong(cursor.group(1)), cursor.group(2), PAGE_SIZE + 1);
        Response.ResponseBuilder response = Replies.tagged(
                request,
                Wire.array(found.stream().limit(PAGE_SIZE).map(views::callback).toList())
                        .build());
        if (found.size() > PAGE_SIZE) {
            AddressChange last = found.get(PAGE_SIZE - 1);
            String next = last.openCallback().openedAt().toEpochMilli() + "_" + last.reference();
            response.link(uri.getRequestUri().getPath() + "?after=" + next, "next");
        }
        return response.build();
    }

    @POST
    @Path("{reference}/take")
    public Response take(@PathParam("reference") String reference) {
        return stillOpen(callbacks.take(References.tidy(reference)));
    }

    @POST
    @Path("{reference}/release")
    public Response release(@PathParam("reference") String reference) {
        return stillOpen(callbacks.release(References.tidy(reference)));
    }

    @POST
    @Path("{reference}/no-answer")
    public Response noteNoAnswer(@PathParam("reference") String reference) {
        return stillOpen(callbacks.noteNoAnswer(References.tidy(reference)));
    }

    @POST
    @Path("{reference}/resolve")
    public Response resolve(@PathParam("reference") String reference, Body body) {
        return settled(callbacks.resolve(References.tidy(reference), Form.tidy(body.text("plan"))));
    }

    @POST
    @Path("{reference}/withdraw")
    public Response withdraw(@PathParam("reference") String reference) {
        return settled(callbacks.withdraw(References.tidy(reference)));
    }

    private Response stillOpen(AddressChange change) {
        return Replies.ok(views.callback(change)).build();
    }

    private Response settled(AddressChange change) {
        return ChangesResource.accepted(uri, change, views.change(change));
    }
}
