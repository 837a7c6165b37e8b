package dev.waybill.insurance.web.demo;

import dev.waybill.insurance.demo.SimulatedHost;
import dev.waybill.insurance.demo.SimulatedHost.Behaviour;
import dev.waybill.insurance.demo.Simulators;
import dev.waybill.insurance.domain.Form;
import dev.waybill.insurance.domain.Holding;
import dev.waybill.insurance.domain.InvalidFields;
import dev.waybill.insurance.hosts.Wire;
import dev.waybill.insurance.web.http.Body;
import dev.waybill.insurance.web.http.Problem;
import dev.waybill.insurance.web.http.Replies;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonArray;
import jakarta.json.JsonObject;
import jakarta.json.JsonString;
import jakarta.json.JsonValue;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.Response;
import java.util.List;

/** Lets an agent upset a simulated host, and see what it holds. */
@Path("demo/hosts/{host}")
@RequestScoped
public class DemoResource {
    private static final int LONGEST_DELAY_MILLIS = 600_000;

    @Inject
    private Simulators simulators;

    @GET
    public Response show(@PathParam("host") String host) {
        return Replies.ok(find(host).behaviour().json()).build();
    }

    /** A field that is left out keeps its value. */
    @PUT
    public Response set(@PathParam("host") String host, Body body) {
        JsonObject json = body.json();
        Behaviour behaviour = find(host)
                .change(old -> new Behaviour(
                        json.containsKey("online") ? online(json.get("online")) : old.online(),
                        json.containsKey("delayMillis") ? delay(body.text("delayMillis")) : old.delayMillis(),
                        json.containsKey("failingMembers")
                                ? members(json.get("failingMembers"))
                                : old.failingMembers()));
        return Replies.ok(behaviour.json()).build();
    }

    @GET
    @Path("members/{id}")
    public Response member(@PathParam("host") String host, @PathParam("id") String typedId) {
        SimulatedHost simulated = find(host);
        String id = Form.tidyMemberId(typedId);
        Holding holding =
                simulated.holding(id).orElseThrow(() -> Problem.NOT_FOUND.exception("The host has no such member."));
        List<JsonObject> applied = simulated.applied(id).stream()
                .map(order ->
                        Wire.json(order).add("key", order.idempotencyKey()).build())
                .toList();
        return Replies.ok(Wire.json(holding).add("applied", Wire.array(applied)).build())
                .build();
    }

    private SimulatedHost find(String host) {
        return simulators.find(host).orElseThrow(NotFoundException::new);
    }

    private static boolean online(JsonValue value) {
        if (!value.equals(JsonValue.TRUE) && !value.equals(JsonValue.FALSE)) {
            throw new InvalidFields("online", "\"online\" must be true or false.");
        }
        return value.equals(JsonValue.TRUE);
    }

    private static int delay(String value) {
        if (!value.matches("[0-9]{1,6}") || Integer.parseInt(value) > LONGEST_DELAY_MILLIS) {
            throw new InvalidFields(
                    "delayMillis", "\"delayMillis\" must be a whole number from 0 to " + LONGEST_DELAY_MILLIS + ".");
        }
        return Integer.parseInt(value);
    }

    private static List<String> members(JsonValue value) {
        if (value instanceof JsonArray ids && ids.stream().allMatch(JsonString.class::isInstance)) {
            return ids.getValuesAs((JsonString id) -> Form.tidyMemberId(id.getString()));
        }
        throw new InvalidFields("failingMembers", "\"failingMembers\" must be a list of member numbers.");
    }
}
