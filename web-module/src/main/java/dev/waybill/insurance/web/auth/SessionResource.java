package dev.waybill.insurance.web.auth;

import dev.waybill.api.Caller;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.Origin;
import dev.waybill.api.WaybillException;
import dev.waybill.insurance.hosts.Wire;
import dev.waybill.insurance.service.Roles;
import dev.waybill.insurance.web.http.Body;
import dev.waybill.insurance.web.http.Problem;
import dev.waybill.insurance.web.http.Replies;
import dev.waybill.signin.Session;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonObject;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.net.URI;
import java.util.Optional;
import java.util.function.Supplier;

/** Signs a browser in and out. */
@Path("session")
@RequestScoped
public class SessionResource {
    private static final String CALLBACK = "/api/session/company/callback";

    @Inject
    private Doors doors;

    @Context
    private HttpServletRequest request;

    @Context
    private HttpServletResponse response;

    @POST
    @Public
    public Response signIn(Body body) {
        Caller caller = doors.signIn()
                .withPassword(
                        body.text("username").strip(), body.text("password").toCharArray(), origin())
                .orElseThrow(() -> AccessFilter.notSignedIn(request, "The user name or the password is wrong."));
        Session session =
                startForAgent(caller).orElseThrow(() -> Problem.FORBIDDEN.exception(AccessFilter.NOT_AN_AGENT));
        return Replies.ok(json(session)).build();
    }

    @GET
    public Response show() {
        if (request.getAttribute(SessionOrBasicMechanism.SESSION) instanceof Session session) {
            return Replies.ok(json(session)).build();
        }
        throw AccessFilter.notSignedIn(request, "There is no session.");
    }

    @DELETE
    public Response signOut() {
        doors.browsers().end(request, response);
        return Response.noContent().build();
    }

    @GET
    @Path("ways")
    @Public
    public Response ways() {
        return Replies.ok(Wire.object()
                        .add("company", doors.browsers().hasProvider())
                        .build())
                .build();
    }

    @GET
    @Path("company")
    @Public
    public Response leaveForProvider() {
        return orTheSignInPage(() -> doors.browsers().leaveForProvider(CALLBACK, request, response));
    }

    @GET
    @Path("company/callback")
    @Public
    public Response returnFromProvider() {
        return orTheSignInPage(() -> page(doors.browsers()
                .returnFromProvider(CALLBACK, request, response, origin())
                .map(caller -> startForAgent(caller).isPresent() ? "" : "#sign-in-no-agent")
                .orElse("#sign-in-refused")));
    }

    /** These are navigations, so a failure goes back to the page, which has the words for it. */
    private Response orTheSignInPage(Supplier<URI> next) {
        if (!doors.browsers().hasProvider()) {
            throw Problem.NOT_FOUND.exception("No OpenID provider is set up.");
        }
        URI location;
        try {
            location = next.get();
        } catch (WaybillException e) {
            if (e.code() != ErrorCode.BUSY) {
                throw e;
            }
            location = page("#sign-in-unreachable");
        }
        // Set directly, since JAX-RS would make it absolute with the scheme behind the proxy.
        response.setHeader(HttpHeaders.LOCATION, location.toString());
        return Response.status(Response.Status.SEE_OTHER).build();
    }

    private URI page(String fragment) {
        return URI.create(request.getContextPath() + "/" + fragment);
    }

    private Optional<Session> startForAgent(Caller caller) {
        return caller.user()
                .filter(user -> Roles.of(user).contains(Roles.AGENTS))
                .map(user -> doors.browsers().start(caller, user, request, response));
    }

    private Origin origin() {
        return doors.signIn().origin(request, "");
    }

    private static JsonObject json(Session session) {
        return Wire.object()
                .add("user", session.user())
                .add("csrfToken", session.csrfToken())
                .build();
    }
}
