package dev.waybill.insurance.web.api;

import dev.waybill.insurance.web.auth.Public;
import dev.waybill.insurance.web.http.Replies;
import jakarta.enterprise.context.RequestScoped;
import jakarta.json.JsonValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;

/** Answers once the application has started: the container lets no request in before its start-up beans have run. */
@Path("ready")
@RequestScoped
public class ReadyResource {
    @GET
    @Public
    public Response show() {
        return Replies.ok(JsonValue.EMPTY_JSON_OBJECT).build();
    }
}
