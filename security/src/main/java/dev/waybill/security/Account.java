package dev.waybill.security;

import java.util.Set;

/**
 * A user as stored.
 *
 * @param passwordHash Argon2id in PHC form
 */
public record Account(String name, Set<String> groups, String passwordHash) {
    public Account {
        groups = Set.copyOf(groups);
    }

    @Override
    public String toString() {
        return "Account[name=" + name + ", groups=" + groups + ", passwordHash=(redacted)]";
    }
}
