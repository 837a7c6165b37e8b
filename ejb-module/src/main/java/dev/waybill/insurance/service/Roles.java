package dev.waybill.insurance.service;

import dev.waybill.api.User;
import java.util.Set;

/** Who may do what. */
public final class Roles {
    /** Members of Waybill's group of this name, and {@code admin}. */
    public static final String AGENTS = "agents";

    /** Only {@code admin}. */
    public static final String ADMINISTRATORS = "administrators";

    private Roles() {}

    public static Set<String> of(User user) {
        if (user.isAdmin()) {
            return Set.of(AGENTS, ADMINISTRATORS);
        }
        return user.groups().contains(AGENTS) ? Set.of(AGENTS) : Set.of();
    }
}
