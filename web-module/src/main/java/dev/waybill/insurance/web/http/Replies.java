package dev.waybill.insurance.web.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.json.JsonValue;
import jakarta.ws.rs.core.EntityTag;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Request;
import jakarta.ws.rs.core.Response;
import java.util.UUID;

/** JSON answers. */
public final class Replies {
    private Replies() {}

    public static Response.ResponseBuilder ok(JsonValue json) {
        return Response.ok(bytes(json), MediaType.APPLICATION_JSON_TYPE);
    }

    /** For what is polled: an {@code ETag} from the content, and 304 if the caller has it already. */
    public static Response.ResponseBuilder tagged(Request request, JsonValue json) {
        byte[] body = bytes(json);
        EntityTag tag = new EntityTag(UUID.nameUUIDFromBytes(body).toString());
        Response.ResponseBuilder unchanged = request.evaluatePreconditions(tag);
        return (unchanged != null ? unchanged : Response.ok(body, MediaType.APPLICATION_JSON_TYPE)).tag(tag);
    }

    static byte[] bytes(JsonValue json) {
        return json.toString().getBytes(UTF_8);
    }
}
