package dev.waybill.insurance.web.http;

import dev.waybill.insurance.domain.Denied;
import dev.waybill.insurance.hosts.Wire;
import jakarta.json.JsonObjectBuilder;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.core.Response;
import java.util.Locale;
import java.util.UUID;

/** Every kind of error that the API answers with, as an RFC 9457 problem. A name here is the problem's {@code code}. */
public enum Problem {
    BAD_REQUEST(400, "The request cannot be read"),
    NOT_SIGNED_IN(401, "Sign in first"),
    FORBIDDEN(403, "Not allowed"),
    NOT_FOUND(404, "Not found"),
    METHOD_NOT_ALLOWED(405, "Method not allowed"),
    NOT_ACCEPTABLE(406, "Answers are JSON"),
    CALLBACK_CLOSED(409, "The call-back is not open"),
    CALLBACK_TAKEN(409, "Another agent has the call-back"),
    CHANGE_IN_PROGRESS(409, "A change is in progress"),
    CONCURRENT_REQUEST(409, "Another request got there first"),
    DEMO_RUNNING(409, "The demo takes no real members"),
    TOO_LARGE(413, "The request is too large"),
    NOT_JSON(415, "The body must be JSON"),
    INVALID_FIELDS(422, "Some fields need correcting"),
    KEY_REUSED(422, "The idempotency key belongs to another change"),
    THROTTLED(429, "Too many sign-ins have failed"),
    INTERNAL_ERROR(500, "Something went wrong"),
    BUSY(503, "Try again shortly");

    private static final String MEDIA_TYPE = "application/problem+json";

    private final int status;
    private final String title;

    Problem(int status, String title) {
        this.status = status;
        this.title = title;
    }

    static Problem of(Denied denied) {
        return switch (denied.why()) {
            case NOT_FOUND -> NOT_FOUND;
            case CALLBACK_CLOSED -> CALLBACK_CLOSED;
            case CALLBACK_TAKEN -> CALLBACK_TAKEN;
            case CHANGE_IN_PROGRESS -> CHANGE_IN_PROGRESS;
            case KEY_REUSED -> KEY_REUSED;
            case CONCURRENT_REQUEST -> CONCURRENT_REQUEST;
            case DEMO_RUNNING -> DEMO_RUNNING;
            case BUSY, DATABASE_DOWN -> BUSY;
        };
    }

    public WebApplicationException exception(String detail) {
        return new WebApplicationException(response(detail).build());
    }

    public Response.ResponseBuilder response(String detail) {
        return response(json(detail));
    }

    Response.ResponseBuilder response(JsonObjectBuilder json) {
        Response.ResponseBuilder response =
                Response.status(status).type(MEDIA_TYPE).entity(Replies.bytes(json.build()));
        return this == BUSY ? response.header("Retry-After", 1) : response;
    }

    JsonObjectBuilder json(String detail) {
        return Wire.object()
                .add(
                        "type",
                        "urn:waybill:insurance:"
                                + name().toLowerCase(Locale.ROOT).replace('_', '-'))
                .add("code", name())
                .add("title", title)
                .add("status", status)
                .add("detail", detail)
                .add("instance", "urn:uuid:" + UUID.randomUUID());
    }
}
