package dev.waybill.insurance.web.auth;

import dev.waybill.api.Caller;
import dev.waybill.api.WaybillException;
import dev.waybill.insurance.service.Roles;
import dev.waybill.signin.Session;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.security.enterprise.AuthenticationStatus;
import jakarta.security.enterprise.authentication.mechanism.http.HttpAuthenticationMechanism;
import jakarta.security.enterprise.authentication.mechanism.http.HttpMessageContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Optional;

/** Tells the container who is calling. It refuses nobody: {@link AccessFilter} does that, with a proper problem. */
@ApplicationScoped
public class SessionOrBasicMechanism implements HttpAuthenticationMechanism {
    /** The request attribute that holds the session, if that is how the caller was recognised. */
    static final String SESSION = Session.class.getName();

    /** The request attribute that holds the failure, if the credentials could not be checked just now. */
    static final String NOT_CHECKED = SessionOrBasicMechanism.class.getName();

    @Inject
    private Doors doors;

    @Override
    public AuthenticationStatus validateRequest(
            HttpServletRequest request, HttpServletResponse response, HttpMessageContext context) {
        Optional<Session> session = doors.browsers().sessionOf(request);
        session.ifPresent(found -> request.setAttribute(SESSION, found));
        try {
            return session.map(Session::caller)
                    .or(() -> doors.signIn().fromHeader(request, doors.signIn().origin(request, "")))
                    .flatMap(Caller::user)
                    .map(user -> context.notifyContainerAboutLogin(user.name(), Roles.of(user)))
                    .orElseGet(context::doNothing);
        } catch (WaybillException notChecked) {
            request.setAttribute(NOT_CHECKED, notChecked);
            return context.doNothing();
        }
    }
}
