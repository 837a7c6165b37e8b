package dev.waybill.jms.classic;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Origin;
import dev.waybill.engine.Engine;
import dev.waybill.jms.error.Calls;
import dev.waybill.security.Principal;
import jakarta.jms.JMSException;
import jakarta.jms.JMSSecurityException;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Turns a connection's user name and password into a principal. */
public final class Credentials {
    private Credentials() {}

    /** With no user name, the connection acts as whoever holds the factory. */
    public static Principal resolve(Engine engine, Principal holder, @Nullable String user, @Nullable String password)
            throws JMSException {
        if (user == null || user.isEmpty()) {
            return holder;
        }
        String secret = Objects.requireNonNullElse(password, "");
        return Calls.get(() -> engine.signIns().withPasswordOrToken(user, secret, Origin.LOCAL))
                .orElseThrow(() ->
                        new JMSSecurityException("The user name or password is wrong", ErrorCode.ACCESS_DENIED.name()));
    }
}
