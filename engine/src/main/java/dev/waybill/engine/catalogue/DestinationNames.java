package dev.waybill.engine.catalogue;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.codec.Utf8;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Limits;
import dev.waybill.security.acl.Targets;

/** The rules for names. They keep a name safe to print, and leave room for journals, nodes and MSMQ's forms. */
public final class DestinationNames {
    private static final String RESERVED_CHARACTERS = "@;\\";
    private static final String RESERVED_PREFIX = "system$";

    private DestinationNames() {}

    /** For a name that is about to be created. */
    static void checkDestination(Address address) {
        String what = "A " + address.kind() + "'s name";
        check(what, address.name());
        if (Targets.isPattern(address.name())) {
            throw invalid(what + " cannot be * or end in .*, which are patterns in ACLs");
        }
    }

    /** For a name or a pattern. */
    public static void checkTarget(String name) {
        check("A name or a pattern", name);
    }

    private static void check(String what, String name) {
        checkPrintable(what, name);
        if (name.chars().anyMatch(character -> RESERVED_CHARACTERS.indexOf(character) >= 0)) {
            throw invalid(what + " cannot hold @, ; or \\, as '" + name + "' does");
        }
        if (name.regionMatches(true, 0, RESERVED_PREFIX, 0, RESERVED_PREFIX.length())) {
            throw invalid(what + " cannot begin with " + RESERVED_PREFIX + ", as '" + name + "' does");
        }
    }

    public static void checkPrintable(String what, String name) {
        if (name.isBlank() || name.length() > Limits.NAME_CHARS) {
            throw invalid("%s needs 1 to %d characters, not %d"
                    .formatted(what, Limits.NAME_CHARS, name.strip().length()));
        }
        if (name.chars().anyMatch(Character::isISOControl) || !Utf8.isEncodable(name)) {
            throw invalid(what + " cannot hold a control character or half of a surrogate pair");
        }
    }

    private static WaybillException invalid(String message) {
        return new WaybillException(ErrorCode.INVALID_NAME, message);
    }
}
