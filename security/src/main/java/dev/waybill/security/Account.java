package dev.waybill.security;

import dev.waybill.api.User;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * A user as stored.
 *
 * @param passwordHash Argon2id in PHC form
 * @param version rises when sign-ins by password must end
 */
public record Account(String name, Set<String> groups, String passwordHash, int version, boolean disabled) {
    public Account {
        groups = groups.stream().map(group -> Names.checked("group", group)).collect(Collectors.toUnmodifiableSet());
    }

    public Account(String name, Set<String> groups, String passwordHash) {
        this(name, groups, passwordHash, 0, false);
    }

    public Account withGroups(Set<String> changed) {
        return new Account(name, changed, passwordHash, version, disabled);
    }

    public Account withNewPassword(String hash) {
        return new Account(name, groups, hash, version + 1, disabled);
    }

    public Account withDisabled(boolean changed) {
        return new Account(name, groups, passwordHash, changed ? version + 1 : version, changed);
    }

    public User user() {
        return new User(name, groups);
    }

    @Override
    public String toString() {
        return "Account[name=" + name + ", groups=" + groups + ", passwordHash=(redacted)]";
    }
}
