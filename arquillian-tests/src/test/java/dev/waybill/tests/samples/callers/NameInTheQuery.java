package dev.waybill.tests.samples.callers;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.security.enterprise.AuthenticationStatus;
import jakarta.security.enterprise.authentication.mechanism.http.HttpAuthenticationMechanism;
import jakarta.security.enterprise.authentication.mechanism.http.HttpMessageContext;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Set;

/** An application's own way of signing people in. */
@ApplicationScoped
public class NameInTheQuery implements HttpAuthenticationMechanism {
    @Override
    public AuthenticationStatus validateRequest(
            HttpServletRequest request, HttpServletResponse response, HttpMessageContext context) {
        String name = request.getParameter("as");
        return name == null
                ? context.doNothing()
                : context.notifyContainerAboutLogin(name, Set.of(request.getParameter("group")));
    }
}
