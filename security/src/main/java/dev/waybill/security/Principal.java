package dev.waybill.security;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Origin;
import dev.waybill.api.User;
import dev.waybill.api.WaybillException;
import java.net.URLDecoder;
import java.nio.charset.StandardCharsets;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Who is asking.
 *
 * @param groups a company user's. A local user's are looked up at each check, so that a change takes effect at once
 * @param proof how they signed in, which the gate checks again at each operation
 */
public record Principal(Kind kind, String name, Set<String> groups, Proof proof, Origin origin) {
    private static final String OWNER_NAME = "system:owner";
    private static final String NOBODY_NAME = "(unknown)";
    private static final String APPLICATION_PREFIX = "app:";
    private static final String COMPANY_PREFIX = "sso:";
    private static final String DATABASE_PREFIX = "db:";
    private static final Pattern APPLICATION_NAME = Pattern.compile("app:[^/*\\p{C}]{1,255}");
    private static final Pattern BEAN_NAME = Pattern.compile(APPLICATION_NAME.pattern() + "/[a-z0-9][a-z0-9._-]{0,63}");

    /** Visible ASCII, so that no name can pass for another. */
    private static final Pattern COMPANY_NAME = Pattern.compile("sso:[!-~&&[^A-Z*]]{1,250}");

    /** A role's capitals and unusual characters are percent-encoded, since ACLs ignore case and roles do not. */
    private static final Pattern DATABASE_NAME = Pattern.compile("db:([a-z0-9_.$@-]|%[0-9a-f]{2}){1,250}");

    /** The prefix keeps it from passing for a company user or a role here, whose names may hold an @. */
    private static final String REMOTE_PREFIX = "remote-";

    private static final Pattern REMOTE_NAME =
            Pattern.compile("(?!sso:|db:)([^*\\p{C}]{1,330})@[a-z0-9][a-z0-9._-]{0,63}");

    /** The process that opened the store. */
    public static final Principal OWNER = new Principal(Kind.OWNER, OWNER_NAME);

    /** Stands in the audit trail for a name that is nobody's, which may be a password typed in the wrong box. */
    public static final Principal NOBODY = new Principal(Kind.USER, NOBODY_NAME);

    public enum Kind {
        OWNER,
        APPLICATION,
        /** A part of an application that has an identity of its own, and none of the application's rights. */
        BEAN,
        USER,
        COMPANY_USER,
        /** It acts only through a database's own functions, which know its memberships. */
        DATABASE_ROLE,
        /** A sender on another node, which vouches for them. */
        REMOTE
    }

    public sealed interface Proof {
        /** The server or the embedding program says so. */
        Proof NONE = new None();

        record None() implements Proof {}

        record Password(int version) implements Proof {}

        record Token(String id) implements Proof {}

        record Vouched(Principal by) implements Proof {}
    }

    public Principal {
        groups = groups.stream().map(group -> Names.checked("group", group)).collect(Collectors.toUnmodifiableSet());
        boolean fitsKind =
                switch (kind) {
                    case OWNER -> name.equals(OWNER_NAME);
                    case APPLICATION -> APPLICATION_NAME.matcher(name).matches();
                    case BEAN -> BEAN_NAME.matcher(name).matches();
                    case USER -> Names.isCanonical(name) || name.equals(NOBODY_NAME);
                    case COMPANY_USER -> COMPANY_NAME.matcher(name).matches();
                    case DATABASE_ROLE -> DATABASE_NAME.matcher(name).matches();
                    case REMOTE -> isRemote(name);
                };
        if (!fitsKind) {
            throw new WaybillException(
                    ErrorCode.INVALID_NAME,
                    Names.quote(name)
                            + " is no principal's name. Write NAME, app:NAME, app:NAME/BEAN, sso:NAME or db:ROLE, and @NODE after one of another node");
        }
    }

    public Principal(Kind kind, String name) {
        this(kind, name, Set.of(), Proof.NONE, Origin.LOCAL);
    }

    /** A deployed application, named {@code app:NAME}. */
    public static Principal application(String appName) {
        return new Principal(
                Kind.APPLICATION, APPLICATION_PREFIX + appName.strip().replaceAll("[/*@]", "-"));
    }

    /** A user. Case and surrounding spaces do not count. */
    public static Principal user(String name) {
        return new Principal(Kind.USER, Names.checked("user", name));
    }

    /** Someone whom the company's directory knows, and who is never the local user of the same name. */
    public static Principal companyUser(String name, Set<String> groups, Proof proof, Origin origin) {
        return new Principal(Kind.COMPANY_USER, COMPANY_PREFIX + Names.fold(name), groups, proof, origin);
    }

    /** Reads a name as people type it, and gives it in lower case. */
    public static Principal parse(String typed) {
        String name = Names.fold(typed);
        Kind kind;
        if (isRemote(name)) {
            kind = Kind.REMOTE;
        } else if (name.startsWith(APPLICATION_PREFIX)) {
            kind = name.contains("/") ? Kind.BEAN : Kind.APPLICATION;
        } else if (name.startsWith(COMPANY_PREFIX)) {
            kind = Kind.COMPANY_USER;
        } else if (name.startsWith(DATABASE_PREFIX)) {
            kind = Kind.DATABASE_ROLE;
        } else {
            kind = name.equals(OWNER_NAME) ? Kind.OWNER : Kind.USER;
        }
        return new Principal(kind, name);
    }

    /** A node's own principal, as the other nodes know them. */
    public static Principal remote(String nameThere, String node) {
        Principal there = parse(nameThere);
        boolean prefixed = there.kind == Kind.COMPANY_USER || there.kind == Kind.DATABASE_ROLE;
        return new Principal(Kind.REMOTE, (prefixed ? REMOTE_PREFIX : "") + there.name + "@" + node);
    }

    /** The node of a remote principal. */
    public String node() {
        return name.substring(name.lastIndexOf('@') + 1);
    }

    /** A remote principal's name on its own node. */
    public String nameThere() {
        return nameThere(name.substring(0, name.lastIndexOf('@')));
    }

    private static String nameThere(String beforeNode) {
        return beforeNode.replaceFirst("^" + REMOTE_PREFIX + "(?=sso:|db:)", "");
    }

    private static boolean isRemote(String name) {
        if (name.indexOf('@') < 0) {
            return false;
        }
        Matcher parts = REMOTE_NAME.matcher(name);
        if (!parts.matches()) {
            return false;
        }
        String there = nameThere(parts.group(1));
        return there.equals(OWNER_NAME)
                || Names.isCanonical(there)
                || Stream.of(APPLICATION_NAME, BEAN_NAME, COMPANY_NAME, DATABASE_NAME)
                        .anyMatch(form -> form.matcher(there).matches());
    }

    /** The role that a stored name stands for, as the database spells it. Null if it is not {@code db:ROLE}. */
    public static @Nullable String databaseRoleIn(String name) {
        return DATABASE_NAME.matcher(name).matches()
                ? URLDecoder.decode(name.substring(DATABASE_PREFIX.length()), StandardCharsets.UTF_8)
                : null;
    }

    /** One of this application's beans, named {@code app:NAME/BEAN}. */
    public Principal bean(String beanName) {
        return new Principal(Kind.BEAN, name + "/" + Names.checked("bean", beanName));
    }

    /** A bean's application; anyone else's own name. */
    public String family() {
        return kind == Kind.BEAN ? name.substring(0, name.indexOf('/')) : name;
    }

    /** Whether the other is this principal, or a part of the same application. */
    public boolean isOfFamily(String other) {
        return parse(other).family().equalsIgnoreCase(family());
    }

    public Principal from(Origin where) {
        return new Principal(kind, name, groups, proof, where);
    }

    public Principal provedBy(Proof how, Origin where) {
        return new Principal(kind, name, groups, how, where);
    }

    /** Whether it is code in this JVM, and no person. */
    public boolean isProgram() {
        return kind == Kind.OWNER || kind == Kind.APPLICATION || kind == Kind.BEAN;
    }

    public boolean isAdministrator() {
        return kind == Kind.OWNER || (kind == Kind.USER && name.equals(User.ADMIN));
    }

    @Override
    public String toString() {
        return name;
    }
}
