package dev.waybill.insurance.service;

import dev.waybill.api.User;
import java.util.Set;

/** Who may do what. */
public final class Roles {
    /** Members of Waybill's group of this name, supervisors and {@code admin}. */
    public static final String AGENTS = "agents";

    /** Members of Waybill's group of this name, and {@code admin}. */
    public static final String SUPERVISORS = "supervisors";

    /** Only {@code admin}. */
    public static final String ADMINISTRATORS = "administrators";

    private Roles() {}

    public static Set<String> of(User user) {
        if (user.isAdmin()) {
            return Set.of(AGENTS, SUPERVISORS, ADMINISTRATORS);
        }
        if (user.groups().contains(SUPERVISORS)) {
            return Set.of(AGENTS, SUPERVISORS);
        }
        return user.groups().contains(AGENTS) ? Set.of(AGENTS) : Set.of();
    }
}
