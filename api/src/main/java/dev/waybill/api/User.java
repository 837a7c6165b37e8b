package dev.waybill.api;

import java.util.Set;

/** Someone whose password was checked. */
public record User(String name, Set<String> groups) {
    /** The built-in user who may do everything. */
    public static final String ADMIN = "admin";

    public User {
        groups = Set.copyOf(groups);
    }

    public boolean isAdmin() {
        return name.equals(ADMIN);
    }
}
