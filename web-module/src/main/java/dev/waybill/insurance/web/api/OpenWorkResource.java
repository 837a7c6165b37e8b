package dev.waybill.insurance.web.api;

import dev.waybill.insurance.domain.AddressChange;
import dev.waybill.insurance.service.Supervision;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Request;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;

/** Everybody's unfinished work, for supervisors. */
@Path("open-work")
@ApplicationScoped
public class OpenWorkResource {
    @Inject
    private Supervision supervision;

    @Inject
    private Views views;

    @GET
    public Response list(@Context Request request, @Context UriInfo uri) {
        return Pages.of(supervision::openWork, AddressChange::submittedAt, views::work, request, uri);
    }
}
