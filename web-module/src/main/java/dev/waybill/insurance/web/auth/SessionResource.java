package dev.waybill.insurance.web.auth;

import dev.waybill.insurance.hosts.Wire;
import dev.waybill.insurance.service.Roles;
import dev.waybill.insurance.web.http.Body;
import dev.waybill.insurance.web.http.Problem;
import dev.waybill.insurance.web.http.Replies;
import jakarta.enterprise.context.RequestScoped;
import jakarta.inject.Inject;
import jakarta.json.JsonObject;
import jakarta.security.enterprise.credential.UsernamePasswordCredential;
import jakarta.security.enterprise.identitystore.CredentialValidationResult;
import jakarta.security.enterprise.identitystore.IdentityStoreHandler;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.ws.rs.DELETE;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Context;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.Response;
import java.time.Instant;
import java.util.Optional;

/** Signs a browser in and out. */
@Path("session")
@RequestScoped
public class SessionResource {
    @Inject
    private IdentityStoreHandler identities;

    @Inject
    private Sessions sessions;

    @Context
    private HttpServletRequest request;

    @POST
    @Public
    public Response signIn(Body body) {
        CredentialValidationResult result = identities.validate(
                new UsernamePasswordCredential(body.text("username").strip(), body.text("password")));
        if (result.getStatus() != CredentialValidationResult.Status.VALID) {
            throw AccessFilter.notSignedIn(request, "The user name or the password is wrong.");
        }
        if (!result.getCallerGroups().contains(Roles.AGENTS)) {
            throw Problem.FORBIDDEN.exception(AccessFilter.NOT_AN_AGENT);
        }
        current().ifPresent(sessions::end);
        Session session =
                sessions.start(result.getCallerPrincipal().getName(), result.getCallerGroups(), Instant.now());
        return Replies.ok(json(session))
                .header(HttpHeaders.SET_COOKIE, cookie(session.id()))
                .build();
    }

    @GET
    public Response show() {
        Session session = current().orElseThrow(() -> AccessFilter.notSignedIn(request, "There is no session."));
        return Replies.ok(json(session)).build();
    }

    @DELETE
    public Response signOut() {
        current().ifPresent(sessions::end);
        return Response.noContent()
                .header(HttpHeaders.SET_COOKIE, cookie("") + "; Max-Age=0")
                .build();
    }

    private Optional<Session> current() {
        return Optional.ofNullable((Session) request.getAttribute(Session.ATTRIBUTE));
    }

    private String cookie(String value) {
        // Behind a proxy that ends TLS, only the Origin shows that the browser uses HTTPS.
        boolean secure = request.isSecure()
                || String.valueOf(request.getHeader("Origin")).startsWith("https:");
        return Session.COOKIE + "=" + value + "; Path=" + request.getContextPath() + "/api; HttpOnly; SameSite=Strict"
                + (secure ? "; Secure" : "");
    }

    private static JsonObject json(Session session) {
        return Wire.object()
                .add("user", session.user())
                .add("csrfToken", session.csrfToken())
                .build();
    }
}
