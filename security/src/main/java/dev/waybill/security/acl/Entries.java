package dev.waybill.security.acl;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Acls;
import dev.waybill.api.admin.Right;
import dev.waybill.security.Names;
import dev.waybill.security.Principal;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Brings an ACL's entries, as people write them, to their stored form. */
public final class Entries {
    public static final String EVERY_APPLICATION = "app:*";
    static final String GROUP_PREFIX = "group:";

    /** With a node's name after it, every sender there. */
    static final String EVERYONE_ON = "*@";

    private static final int MAX_ENTRIES = 1000;

    private Entries() {}

    /** One entry for each principal, sorted, and none that is empty. */
    public static List<AclEntry> checked(String target, List<AclEntry> entries) {
        Map<String, AclEntry> merged = new TreeMap<>();
        for (AclEntry entry : entries) {
            String principal = principal(entry.principal());
            Set<Right> rights = union(entry.allow(), entry.deny());
            rights.forEach(right -> requireFits(target, right));
            if (!rights.isEmpty()) {
                merged.merge(
                        principal,
                        new AclEntry(principal, entry.allow(), entry.deny()),
                        (a, b) -> new AclEntry(principal, union(a.allow(), b.allow()), union(a.deny(), b.deny())));
            }
        }
        if (merged.size() > MAX_ENTRIES) {
            throw new WaybillException(
                    ErrorCode.TOO_LARGE, "An ACL holds at most " + MAX_ENTRIES + " principals. Use groups");
        }
        return List.copyOf(merged.values());
    }

    public static List<AclEntry> without(List<AclEntry> entries, String typedPrincipal, Set<Right> rights) {
        String principal = principal(typedPrincipal);
        return entries.stream()
                .map(entry -> entry.principal().equals(principal)
                        ? new AclEntry(principal, less(entry.allow(), rights), less(entry.deny(), rights))
                        : entry)
                .toList();
    }

    /** Such as {@code alice +send +browse -purge}. */
    public static String describe(AclEntry entry) {
        return Stream.concat(
                        entry.allow().stream().map(right -> " +" + right),
                        entry.deny().stream().map(right -> " -" + right))
                .collect(Collectors.joining("", entry.principal(), ""));
    }

    public static String principal(String typed) {
        String name = Names.fold(typed);
        if (name.startsWith(GROUP_PREFIX)) {
            return GROUP_PREFIX + Names.checked("group", name.substring(GROUP_PREFIX.length()));
        }
        if (name.startsWith(EVERYONE_ON)) {
            return EVERYONE_ON + Names.checked("node", name.substring(EVERYONE_ON.length()));
        }
        return name.equals(EVERY_APPLICATION) ? name : Principal.parse(name).name();
    }

    /** Whether a stored name stands for many principals. */
    public static boolean isCollective(String principal) {
        return principal.startsWith(GROUP_PREFIX)
                || principal.startsWith(EVERYONE_ON)
                || principal.equals(EVERY_APPLICATION);
    }

    public static void requireFits(String target, Right right) {
        if (right != Right.MANAGE_ACL && right.isOnNode() != target.equals(Acls.NODE)) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING,
                    "'" + right + "' is a right on "
                            + (right.isOnNode() ? Acls.NODE + ", not on a queue" : "a queue, not on " + Acls.NODE));
        }
    }

    private static Set<Right> union(Set<Right> first, Set<Right> second) {
        return Stream.concat(first.stream(), second.stream()).collect(Collectors.toSet());
    }

    private static Set<Right> less(Set<Right> rights, Set<Right> removed) {
        return rights.stream().filter(right -> !removed.contains(right)).collect(Collectors.toSet());
    }
}
