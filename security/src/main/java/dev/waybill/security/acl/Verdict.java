package dev.waybill.security.acl;

import dev.waybill.security.Names;

/**
 * A decision, and what made it.
 *
 * @param target with the principal, names the deciding entry; both are empty if there is none
 */
public record Verdict(Basis basis, String target, String principal) {
    public static final Verdict ADMINISTRATOR = new Verdict(Basis.ADMINISTRATOR, "", "");
    public static final Verdict SIGNED_OUT = new Verdict(Basis.SIGNED_OUT, "", "");
    public static final Verdict OWNER = new Verdict(Basis.OWNER, "", "");
    public static final Verdict NO_GRANT = new Verdict(Basis.NO_GRANT, "", "");

    public enum Basis {
        ADMINISTRATOR,
        OWNER,
        BUILT_IN,
        ALLOW_ENTRY,
        DENY_ENTRY,
        NO_GRANT,
        SIGNED_OUT
    }

    public boolean allowed() {
        return basis.compareTo(Basis.DENY_ENTRY) < 0;
    }

    public String reason() {
        return switch (basis) {
            case ADMINISTRATOR -> "an administrator has every right";
            case OWNER -> "the owner has every right that is not denied";
            case BUILT_IN -> "a built-in rule allows it to " + principal;
            case ALLOW_ENTRY -> "the ACL of " + Names.quote(target) + " allows it to " + principal;
            case DENY_ENTRY -> "the ACL of " + Names.quote(target) + " denies it to " + principal;
            case NO_GRANT -> "nothing allows it";
            case SIGNED_OUT -> "the user is disabled or unknown, or the sign-in has ended";
        };
    }
}
