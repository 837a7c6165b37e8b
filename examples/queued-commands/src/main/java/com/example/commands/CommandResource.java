package com.example.commands;

import dev.waybill.api.WaybillException;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.jms.JMSException;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.Response.Status;
import java.io.IOException;
import java.io.InputStream;
import org.jspecify.annotations.Nullable;

/** The {@link CommandClient} over HTTP. The caller chooses each command's id, which makes a PUT safe to repeat. */
@Path("commands/{id}")
@RequestScoped
public class CommandResource {
    private static final String NO_ANSWER = "There is no answer with this id, or none yet.";

    /** RFC 9457. */
    public record Problem(
            String title, int status, @Nullable String detail) {}

    @Inject
    private CommandClient client;

    @PUT
    public Response queue(@PathParam("id") String id, InputStream body) throws IOException {
        byte[] json = body.readNBytes(Command.MAX_BYTES + 1);
        if (json.length > Command.MAX_BYTES) {
            throw problem(Status.REQUEST_ENTITY_TOO_LARGE, "The body is over " + Command.MAX_BYTES + " bytes.");
        }
        Command command;
        try {
            command = Command.JSON.fromBytes(json);
        } catch (WaybillException e) {
            throw problem(Status.BAD_REQUEST, e.getMessage());
        }
        client.queue(checked(id), command);
        return Response.accepted().build();
    }

    @GET
    public Response answer(@PathParam("id") String id) throws JMSException {
        Answer answer = client.answerTo(checked(id)).orElseThrow(() -> problem(Status.NOT_FOUND, NO_ANSWER));
        return Response.ok(Answer.JSON.toBytes(answer), MediaType.APPLICATION_JSON)
                .header(HttpHeaders.CACHE_CONTROL, "no-store")
                .build();
    }

    @DELETE
    public void discard(@PathParam("id") String id) {
        if (!client.discardAnswerTo(checked(id))) {
            throw problem(Status.NOT_FOUND, NO_ANSWER);
        }
    }

    private static String checked(String id) {
        if (!id.matches("[\\w.:-]{1,100}")) {
            throw problem(Status.BAD_REQUEST, "An id is 1 to 100 letters, digits and _.:-");
        }
        return id;
    }

    private static WebApplicationException problem(Status status, @Nullable String detail) {
        return new WebApplicationException(Response.status(status)
                .type("application/problem+json")
                .header(HttpHeaders.CACHE_CONTROL, "no-store")
                .entity(new Problem(status.getReasonPhrase(), status.getStatusCode(), detail))
                .build());
    }
}
