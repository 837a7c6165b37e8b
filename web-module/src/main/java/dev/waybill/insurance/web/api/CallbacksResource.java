package dev.waybill.insurance.web.api;

import dev.waybill.insurance.domain.AddressChange;
import dev.waybill.insurance.domain.Form;
import dev.waybill.insurance.domain.References;
import dev.waybill.insurance.service.Callbacks;
import dev.waybill.insurance.service.Supervision;
import dev.waybill.insurance.web.http.Body;
import dev.waybill.insurance.web.http.Replies;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Request;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;

/** The open call-backs, and what an agent does with one. */
@Path("callbacks")
@RequestScoped
public class CallbacksResource {
    @Inject
    private Callbacks callbacks;

    @Inject
    private Supervision supervision;

    @Inject
    private Views views;

    @Context
    private UriInfo uri;

    @GET
    public Response list(@Context Request request) {
        return Pages.of(callbacks::open, change -> change.openCallback().openedAt(), views::callback, request, uri);
    }

    @POST
    @Path("{reference}/assign")
    public Response assign(@PathParam("reference") String reference, Body body) {
        return stillOpen(supervision.assign(References.tidy(reference), body.text("agent")));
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
