package dev.waybill.api.admin;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

/**
 * What one principal may and may not do.
 *
 * @param principal such as {@code alice}, {@code group:agents}, {@code app:shop}, {@code app:shop/relay}, {@code app:*} or
 *     {@code sso:alice}
 */
public record AclEntry(String principal, Set<Right> allow, Set<Right> deny) {
    public AclEntry {
        allow = Collections.unmodifiableSet(new TreeSet<>(allow));
        deny = Collections.unmodifiableSet(new TreeSet<>(deny));
    }

    public static AclEntry allowing(String principal, Right... rights) {
        return new AclEntry(principal, new TreeSet<>(List.of(rights)), Set.of());
    }

    public static AclEntry denying(String principal, Right... rights) {
        return new AclEntry(principal, Set.of(), new TreeSet<>(List.of(rights)));
    }
}
