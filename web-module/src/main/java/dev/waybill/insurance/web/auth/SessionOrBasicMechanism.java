package dev.waybill.insurance.web.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.insurance.domain.Denied;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.security.enterprise.AuthenticationStatus;
import jakarta.security.enterprise.authentication.mechanism.http.HttpAuthenticationMechanism;
import jakarta.security.enterprise.authentication.mechanism.http.HttpMessageContext;
import jakarta.security.enterprise.credential.UsernamePasswordCredential;
import jakarta.security.enterprise.identitystore.CredentialValidationResult;
import jakarta.security.enterprise.identitystore.IdentityStoreHandler;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.time.Instant;
import java.util.Arrays;
import java.util.Base64;
import java.util.Optional;
import java.util.stream.Stream;

/** Tells the container who is calling. It refuses nobody: {@link AccessFilter} does that, with a proper problem. */
@ApplicationScoped
public class SessionOrBasicMechanism implements HttpAuthenticationMechanism {
    /** The request attribute that holds the {@link Denied}, if the password could not be checked just now. */
    static final String NOT_CHECKED = SessionOrBasicMechanism.class.getName();

    private static final String BASIC = "Basic ";

    @Inject
    private IdentityStoreHandler identities;

    @Inject
    private Sessions sessions;

    @Override
    public AuthenticationStatus validateRequest(
            HttpServletRequest request, HttpServletResponse response, HttpMessageContext context) {
        Optional<Session> session = session(request);
        if (session.isPresent()) {
            request.setAttribute(Session.ATTRIBUTE, session.get());
            return context.notifyContainerAboutLogin(
                    session.get().user(), session.get().roles());
        }
        try {
            return basicCredential(request)
                    .map(identities::validate)
                    .filter(result -> result.getStatus() == CredentialValidationResult.Status.VALID)
                    .map(context::notifyContainerAboutLogin)
                    .orElseGet(context::doNothing);
        } catch (Denied busy) {
            request.setAttribute(NOT_CHECKED, busy);
            return context.doNothing();
        }
    }

    private Optional<Session> session(HttpServletRequest request) {
        return Stream.ofNullable(request.getCookies())
                .flatMap(Arrays::stream)
                .filter(cookie -> cookie.getName().equals(Session.COOKIE))
                .map(Cookie::getValue)
                .flatMap(id -> sessions.use(id, Instant.now()).stream())
                .findFirst();
    }

    private static Optional<UsernamePasswordCredential> basicCredential(HttpServletRequest request) {
        String header = request.getHeader("Authorization");
        if (header == null || !header.regionMatches(true, 0, BASIC, 0, BASIC.length())) {
            return Optional.empty();
        }
        try {
            String pair = new String(
                    Base64.getDecoder().decode(header.substring(BASIC.length()).strip()), UTF_8);
            int colon = pair.indexOf(':');
            return colon < 0
                    ? Optional.empty()
                    : Optional.of(new UsernamePasswordCredential(pair.substring(0, colon), pair.substring(colon + 1)));
        } catch (IllegalArgumentException notBase64) {
            return Optional.empty();
        }
    }
}
