package dev.waybill.insurance.web.demo;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.insurance.demo.SimulatedHost;
import dev.waybill.insurance.demo.Simulators;
import dev.waybill.insurance.domain.Order;
import dev.waybill.insurance.hosts.Wire;
import dev.waybill.insurance.service.Settings;
import dev.waybill.insurance.web.auth.Public;
import dev.waybill.insurance.web.http.Body;
import dev.waybill.insurance.web.http.Problem;
import dev.waybill.insurance.web.http.Replies;
import jakarta.annotation.Resource;
import jakarta.enterprise.concurrent.ManagedScheduledExecutorService;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.HeaderParam;
import jakarta.ws.rs.NotFoundException;
import jakarta.ws.rs.PUT;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.container.AsyncResponse;
import jakarta.ws.rs.container.Suspended;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.security.MessageDigest;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A simulated host's side of the host protocol. It takes the application's own bearer token, and no agent's password. */
@Path("simulated-hosts/{host}")
@RequestScoped
public class SimulatedHostResource {
    @Inject
    private Simulators simulators;

    @Inject
    private Settings settings;

    @Resource
    private ManagedScheduledExecutorService timer;

    @Context
    private HttpHeaders headers;

    @GET
    @Path("status")
    @Public
    public void status(@PathParam("host") String hostId, @Suspended AsyncResponse response) {
        answerSlowly(
                admit(hostId),
                response,
                () -> Response.ok("UP", MediaType.TEXT_PLAIN_TYPE).build());
    }

    @PUT
    @Path("members/{id}/address")
    @Public
    public void put(
            @PathParam("host") String hostId,
            @HeaderParam("Idempotency-Key") String key,
            Body body,
            @Suspended AsyncResponse response) {
        SimulatedHost host = admit(hostId);
        Order order = Wire.order(body.json(), true);
        answerSlowly(
                host,
                response,
                () -> host.behaviour().failingMembers().contains(order.memberId())
                        ? Problem.INTERNAL_ERROR
                                .response("The simulated host fails on this member.")
                                .build()
                        : Replies.ok(Wire.json(host.handle(key, order)).build()).build());
    }

    private SimulatedHost admit(String hostId) {
        SimulatedHost host = simulators.find(hostId).orElseThrow(NotFoundException::new);
        byte[] given = String.valueOf(headers.getHeaderString(HttpHeaders.AUTHORIZATION))
                .getBytes(UTF_8);
        if (!MessageDigest.isEqual(given, ("Bearer " + settings.simulatorToken()).getBytes(UTF_8))) {
            throw new WebApplicationException(Problem.NOT_SIGNED_IN
                    .response("Only the application itself may call a simulated host.")
                    .header(HttpHeaders.WWW_AUTHENTICATE, "Bearer")
                    .build());
        }
        return host;
    }

    /** The request's thread returns at once, so a slow host takes nothing from the agents who share its server. */
    @SuppressWarnings("FutureReturnValueIgnored") // The task reports to the response.
    private void answerSlowly(SimulatedHost host, AsyncResponse response, Supplier<Response> work) {
        Runnable answer = () -> {
            try {
                response.resume(
                        host.behaviour().online()
                                ? work.get()
                                : Problem.BUSY
                                        .response("The simulated host is offline.")
                                        .build());
            } catch (RuntimeException e) {
                response.resume(e);
            }
        };
        SimulatedHost.Behaviour behaviour = host.behaviour();
        if (behaviour.online() && behaviour.delayMillis() > 0) {
            timer.schedule(answer, behaviour.delayMillis(), TimeUnit.MILLISECONDS);
        } else {
            answer.run();
        }
    }
}
