package dev.waybill.engine.catalogue;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.codec.Utf8;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Limits;
import dev.waybill.security.acl.Targets;
import java.util.OptionalLong;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The rules for names. They keep a name safe to print, and leave room for journals, nodes and MSMQ's forms. */
public final class DestinationNames {
    private static final String RESERVED_CHARACTERS = "@;\\";
    private static final String RESERVED_PREFIX = "system$";

    private static final Pattern OUTGOING = Pattern.compile("([^@]*[^@\\s])@[a-z0-9][a-z0-9._-]{0,63}");
    private static final Pattern NUMBER = Pattern.compile("system\\$;([0-9a-f]{8})");

    private DestinationNames() {}

    /** For a name that is about to be created. */
    static void checkDestination(Address address) {
        String what = "A " + address.kind() + "'s name";
        String name = address.kind() == Address.Kind.QUEUE ? withoutNode(address.name()) : address.name();
        check(what, name);
        if (Targets.isPattern(name)) {
            throw invalid(what + " cannot be * or end in .*, which are patterns in ACLs");
        }
    }

    /** For a name or a pattern. */
    public static void checkTarget(String name) {
        String there = withoutNode(name);
        check("A name or a pattern", there);
        if (!there.equals(name) && Targets.isPattern(there)) {
            throw invalid("A pattern cannot name a node. Without one, it covers the outgoing queues for every node");
        }
    }

    /** Stands for the queue of another node that has this number. */
    public static String ofNumber(long id) {
        return "%s;%08x".formatted(RESERVED_PREFIX, id);
    }

    /** The number that such a name stands for. */
    public static OptionalLong numberIn(String name) {
        Matcher parts = NUMBER.matcher(name);
        return parts.matches() ? OptionalLong.of(Long.parseLong(parts.group(1), 16)) : OptionalLong.empty();
    }

    /** What is left to check of an outgoing queue's name. */
    private static String withoutNode(String name) {
        Matcher parts = OUTGOING.matcher(name);
        if (!parts.matches()) {
            return name;
        }
        String there = parts.group(1);
        return there.equals(Address.NOTICES) || numberIn(there).isPresent() ? "its own" : there;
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
