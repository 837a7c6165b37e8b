package dev.waybill.api.admin;

import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * Local users and their API tokens. Each method needs {@code manage-users}, except that users see and change their own
 * password and tokens. Only {@code admin} changes {@code admin}. A user is never deleted, so that a name in the audit
 * trail or an ACL always means one person.
 */
public interface Users {
    List<Info> list();

    Optional<Info> find(String name);

    /** Makes a user with no rights. Fails with {@code CONFLICT} if the name is taken. */
    void create(String name, Set<String> groups, char[] password);

    /** Ends the user's sessions and connections. Tokens stay valid. */
    void setPassword(String name, char[] password);

    void setGroups(String name, Set<String> groups);

    /** A disabled user can do nothing, with a password or a token. */
    void setDisabled(String name, boolean disabled);

    /** The token has its user's rights at each moment. It lasts at most a year. Nobody gets their own with a token. */
    IssuedToken issueToken(String user, String label, Duration lifetime);

    List<Token> tokens(String user);

    void revokeToken(String id);

    record Info(String name, Set<String> groups, boolean disabled) {}

    record Token(String id, String user, String label, Instant issuedAt, Instant expiresAt) {}

    /** The secret is not stored, so this is the only sight of it. */
    record IssuedToken(Token token, String secret) {
        @Override
        public String toString() {
            return token.toString();
        }
    }
}
