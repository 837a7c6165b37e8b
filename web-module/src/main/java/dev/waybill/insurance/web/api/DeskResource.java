package dev.waybill.insurance.web.api;

import dev.waybill.insurance.demo.Simulators;
import dev.waybill.insurance.domain.Host;
import dev.waybill.insurance.hosts.Hosts;
import dev.waybill.insurance.hosts.Wire;
import dev.waybill.insurance.service.Callbacks;
import dev.waybill.insurance.service.Changes;
import dev.waybill.insurance.service.Roles;
import dev.waybill.insurance.service.Roster;
import dev.waybill.insurance.service.Supervision;
import dev.waybill.insurance.web.http.Replies;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonObjectBuilder;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Request;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.core.SecurityContext;

/** Everything on one agent's page, so that one poll covers it all. */
@Path("desk")
@ApplicationScoped
public class DeskResource {
    private static final int RECENT_CHANGES = 20;

    @Inject
    private Changes changes;

    @Inject
    private Callbacks callbacks;

    @Inject
    private Supervision supervision;

    @Inject
    private Roster roster;

    @Inject
    private Hosts hosts;

    @Inject
    private Simulators simulators;

    @Inject
    private Views views;

    @GET
    public Response show(@Context Request request, @Context SecurityContext caller) {
        JsonObjectBuilder systems = Wire.object();
        for (Host host : Host.values()) {
            JsonObjectBuilder system =
                    Wire.object().add("availability", hosts.availability(host).name());
            simulators
                    .find(host.id())
                    .ifPresent(simulated ->
                            system.add("simulated", simulated.behaviour().json()));
            systems.add(host.id(), system);
        }
        JsonObjectBuilder desk = Wire.object()
                .add("user", caller.getUserPrincipal().getName())
                .add("changes", Wire.array(views.changes(changes.mine(RECENT_CHANGES))))
                .add(
                        "callbacks",
                        Wire.array(callbacks.open(0, "", Pages.SIZE).stream()
                                .map(views::callback)
                                .toList()))
                .add("openCallbacks", callbacks.count())
                .add("hosts", systems);
        if (caller.isUserInRole(Roles.SUPERVISORS)) {
            desk.add(
                    "supervision",
                    Wire.object()
                            .add(
                                    "openWork",
                                    Wire.array(supervision.openWork(0, "", Pages.SIZE).stream()
                                            .map(views::work)
                                            .toList()))
                            .add("total", supervision.countOpenWork())
                            .add("agents", Wire.array(roster.agents())));
        }
        return Replies.tagged(request, desk.build()).build();
    }
}
