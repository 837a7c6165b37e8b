package com.example.tasks;

import jakarta.ws.rs.ClientErrorException;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.ExceptionMapper;
import jakarta.ws.rs.ext.Provider;
import java.lang.System.Logger.Level;
import org.jspecify.annotations.Nullable;

/** Answers every failure with an RFC 9457 problem. What went wrong inside the server goes only to the log. */
@Provider
public class Problems implements ExceptionMapper<Exception> {
    private static final System.Logger LOG = System.getLogger(Problems.class.getName());

    public record Problem(
            String type, String title, int status, @Nullable String detail) {}

    @Override
    public Response toResponse(Exception failure) {
        if (failure instanceof ClientErrorException refusal) {
            return problem(refusal.getResponse(), refusal.getMessage());
        }
        LOG.log(Level.ERROR, "A request failed", failure);
        return problem(Response.serverError().build(), "Something went wrong in the server. Try again later.");
    }

    private static Response problem(Response bare, @Nullable String detail) {
        return Response.fromResponse(bare)
                .type("application/problem+json")
                .entity(new Problem("about:blank", bare.getStatusInfo().getReasonPhrase(), bare.getStatus(), detail))
                .build();
    }
}
