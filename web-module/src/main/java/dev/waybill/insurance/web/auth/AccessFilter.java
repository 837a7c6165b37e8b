package dev.waybill.insurance.web.auth;

import dev.waybill.api.WaybillException;
import dev.waybill.insurance.service.Roles;
import dev.waybill.insurance.service.Roster;
import dev.waybill.insurance.web.http.Problem;
import dev.waybill.signin.Session;
import dev.waybill.signin.SignIn;
import jakarta.annotation.Priority;
import jakarta.inject.Inject;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.Priorities;
import jakarta.ws.rs.WebApplicationException;
import jakarta.ws.rs.container.ContainerRequestContext;
import jakarta.ws.rs.container.ContainerRequestFilter;
import jakarta.ws.rs.container.ResourceInfo;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.Response;
import jakarta.ws.rs.ext.Provider;
import java.util.Set;

/** Opens a route only to agents, unless it is {@link Public}, and refuses writes that another site's page sent. */
@Provider
@Priority(Priorities.AUTHORIZATION)
public class AccessFilter implements ContainerRequestFilter {
    static final String NOT_AN_AGENT = "This account is not in the group 'agents'.";

    private static final Set<String> READS = Set.of("GET", "HEAD", "OPTIONS");

    @Inject
    private Roster roster;

    @Inject
    private Doors doors;

    @Context
    private ResourceInfo route;

    @Context
    private HttpServletRequest request;

    @Override
    public void filter(ContainerRequestContext context) {
        boolean writes = !READS.contains(context.getMethod());
        if (writes && isFromAnotherSite()) {
            throw Problem.FORBIDDEN.exception("The request's Origin does not match its Host.");
        }
        boolean isPublic = route.getResourceMethod().isAnnotationPresent(Public.class);
        // A probe may ask in clear. Signing in is a write.
        if ((writes || !isPublic) && !doors.signIn().isPrivate(request)) {
            throw Problem.FORBIDDEN.exception(SignIn.NEEDS_TLS + ".");
        }
        if (isPublic) {
            return;
        }
        if (request.getAttribute(SessionOrBasicMechanism.NOT_CHECKED) instanceof WaybillException notChecked) {
            throw notChecked;
        }
        if (request.getUserPrincipal() == null) {
            throw notSignedIn(request, "Sign in, or send Basic credentials or a token that are right.");
        }
        if (!request.isUserInRole(Roles.AGENTS)) {
            throw Problem.FORBIDDEN.exception(NOT_AN_AGENT);
        }
        roster.noteAtWork(request.getUserPrincipal().getName());
        if (writes
                && request.getAttribute(SessionOrBasicMechanism.SESSION) instanceof Session session
                && !session.isProvedBy(request.getHeader("X-CSRF-Token"))) {
            throw Problem.FORBIDDEN.exception("The X-CSRF-Token header is missing or out of date. Reload the page.");
        }
    }

    static WebApplicationException notSignedIn(HttpServletRequest request, String detail) {
        // A Basic challenge would make the browser cover the page with a password box of its own.
        String scheme = request.getHeader("X-Requested-With") == null ? "Basic" : "Session";
        Response response = Problem.NOT_SIGNED_IN
                .response(detail)
                .header("WWW-Authenticate", scheme + " realm=\"insurance\", charset=\"UTF-8\"")
                .build();
        return new WebApplicationException(response);
    }

    /** Browsers send {@code Origin} with every write. Other clients send none, and need no such guard. */
    private boolean isFromAnotherSite() {
        String origin = request.getHeader("Origin");
        return origin != null && !origin.replaceFirst("^https?://", "").equalsIgnoreCase(request.getHeader("Host"));
    }
}
