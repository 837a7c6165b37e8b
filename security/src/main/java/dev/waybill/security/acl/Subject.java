package dev.waybill.security.acl;

import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Right;
import dev.waybill.security.Principal;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The names by which ACL entries can mean one principal.
 *
 * @param application a bean's application, whose denials bind the bean, or else null
 * @param node a remote sender's, or else null
 */
public record Subject(
        String name,
        Set<String> groups,
        boolean isApplication,
        @Nullable String application,
        @Nullable String node) {
    public static Subject of(Principal principal, Set<String> groups) {
        if (principal.kind() == Principal.Kind.REMOTE) {
            Principal there = Principal.parse(principal.nameThere());
            String application = there.kind() == Principal.Kind.BEAN ? there.family() + "@" + principal.node() : null;
            return new Subject(principal.name(), groups, false, application, principal.node());
        }
        return new Subject(
                principal.name(),
                groups,
                principal.kind() == Principal.Kind.APPLICATION,
                principal.kind() == Principal.Kind.BEAN ? principal.family() : null,
                null);
    }

    /** A member of a group, or any application, with nothing else to their name. */
    public static Subject meantBy(String principal) {
        return new Subject(principal, Set.of(), principal.equals(Entries.EVERY_APPLICATION), null, null);
    }

    boolean isAllowedBy(AclEntry entry, Right right) {
        return entry.allow().contains(right) && is(entry.principal());
    }

    boolean isDeniedBy(AclEntry entry, Right right) {
        String principal = entry.principal();
        return entry.deny().contains(right)
                && (is(principal)
                        || (application != null
                                && (principal.equalsIgnoreCase(application)
                                        || (node == null && principal.equals(Entries.EVERY_APPLICATION)))));
    }

    public boolean is(String principal) {
        return principal.equalsIgnoreCase(name)
                || (isApplication && principal.equals(Entries.EVERY_APPLICATION))
                || (node != null && principal.equals(Entries.EVERYONE_ON + node))
                || (principal.startsWith(Entries.GROUP_PREFIX)
                        && groups.contains(principal.substring(Entries.GROUP_PREFIX.length())));
    }
}
