package dev.waybill.insurance.service;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.User;
import dev.waybill.api.Waybill;
import dev.waybill.api.WaybillException;
import dev.waybill.insurance.domain.Denied;
import dev.waybill.insurance.messaging.Destinations;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.jms.ConnectionFactory;
import java.util.Optional;
import java.util.Set;

/** Checks passwords against Waybill's users, and gives them this application's roles. */
@ApplicationScoped
public class Directory {
    @Resource(lookup = Destinations.CONNECTION_FACTORY)
    private ConnectionFactory connectionFactory;

    public record Caller(String name, Set<String> roles) {}

    public Optional<Caller> authenticate(String name, char[] password) {
        try {
            return Waybill.of(connectionFactory)
                    .authenticate(name, password)
                    .map(user -> new Caller(user.name(), roles(user)));
        } catch (WaybillException e) {
            if (e.code() == ErrorCode.BUSY) {
                throw new Denied(Denied.Why.BUSY, "Too many sign-ins are waiting. Try again in a moment.");
            }
            throw e;
        }
    }

    private static Set<String> roles(User user) {
        if (user.isAdmin()) {
            return Set.of(Roles.AGENTS, Roles.ADMINISTRATORS);
        }
        return user.groups().contains(Roles.AGENTS) ? Set.of(Roles.AGENTS) : Set.of();
    }
}
