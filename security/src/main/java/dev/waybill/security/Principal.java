package dev.waybill.security;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;

/** Whoever an operation acts as. A user's name has no colon and the others do, so a name alone tells them apart. */
public record Principal(Kind kind, String name) {
    private static final String OWNER_NAME = "system:owner";
    private static final String APPLICATION_PREFIX = "app:";

    /** The process that opened the store. */
    public static final Principal OWNER = new Principal(Kind.OWNER, OWNER_NAME);

    public enum Kind {
        OWNER,
        APPLICATION,
        USER
    }

    public Principal {
        boolean fitsKind =
                switch (kind) {
                    case OWNER -> name.equals(OWNER_NAME);
                    case APPLICATION ->
                        name.startsWith(APPLICATION_PREFIX)
                                && name.length() > APPLICATION_PREFIX.length()
                                && name.chars().noneMatch(Character::isISOControl);
                    case USER -> Names.isCanonical(name);
                };
        if (!fitsKind) {
            throw new WaybillException(
                    ErrorCode.INVALID_NAME, Names.quote(name) + " cannot name a principal of kind " + kind);
        }
    }

    /** A deployed application, named {@code app:NAME}. */
    public static Principal application(String appName) {
        return new Principal(Kind.APPLICATION, APPLICATION_PREFIX + appName.strip());
    }

    /** A user. Case and surrounding spaces do not count. */
    public static Principal user(String name) {
        return new Principal(Kind.USER, Names.checked("user", name));
    }

    @Override
    public String toString() {
        return name;
    }
}
