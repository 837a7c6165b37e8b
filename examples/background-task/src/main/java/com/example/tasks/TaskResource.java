package com.example.tasks;

import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.Consumes;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.NotSupportedException;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.UriInfo;
import java.io.IOException;
import java.io.InputStream;

@Path("tasks")
@Produces(MediaType.APPLICATION_JSON)
@RequestScoped
public class TaskResource {
    @Inject
    private Tasks tasks;

    @Context
    private HttpServletRequest request;

    /** Answers once the task is safely stored, and before any work is done. */
    @POST
    @Consumes(MediaType.APPLICATION_JSON)
    public Response submit(@Context UriInfo uri, InputStream body) throws IOException {
        // Another site's page cannot post JSON here, but it can post with no type, which @Consumes lets through.
        if (request.getContentType() == null || request.getContentType().isBlank()) {
            throw new NotSupportedException("The Content-Type must be application/json.");
        }
        var submitter = new Submitter(request);
        Task task = tasks.submit(submitter.id(), NewTask.read(body));
        return privately(Response.accepted(task)
                .location(uri.getAbsolutePathBuilder().path(task.id()).build())
                .header(HttpHeaders.RETRY_AFTER, 1)
                .cookie(submitter.cookie()));
    }

    @GET
    public Response latest() {
        var submitter = new Submitter(request);
        return privately(Response.ok(tasks.latest(submitter.id())).cookie(submitter.cookie()));
    }

    /** Somebody else's task answers like one that never was. */
    @GET
    @Path("{id}")
    public Response find(@PathParam("id") String id) {
        Task task = tasks.find(new Submitter(request).id(), id)
                .orElseThrow(() -> new NotFoundException("You have no such task. It may have expired."));
        return privately(Response.ok(task));
    }

    private static Response privately(Response.ResponseBuilder response) {
        return response.header(HttpHeaders.CACHE_CONTROL, "no-store").build();
    }
}
