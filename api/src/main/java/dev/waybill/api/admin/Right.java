package dev.waybill.api.admin;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** What a principal may do. Every door uses this one list. */
public enum Right {
    SEND,
    RECEIVE,
    /** See headers, but not properties or bodies. */
    BROWSE,
    READ_CONTENT,
    REPLAY,
    PURGE,
    /** Create it, and change its settings. */
    CONFIGURE,
    MANAGE_ACL,

    /** This and the rest are rights on {@link Acls#NODE}. */
    MANAGE_USERS,
    MANAGE_KEYS,
    READ_AUDIT,
    /** Run XA transactions, and list and finish anybody's that are in doubt. */
    RUN_XA,
    /** Act for company users, whom this principal has signed in by itself. */
    VOUCH,
    /** See the node's disk, and what needs attention there. */
    MONITOR,
    /** Take a backup, which holds every message that is not encrypted, and the hashes of passwords. */
    BACKUP,
    /** Join other nodes, and set and pause their links. */
    MANAGE_NETWORK;

    /** Ignores case and spaces, and takes {@code _} for {@code -}. */
    public static Right parse(String text) {
        String wanted = text.strip().replace('_', '-');
        return Stream.of(values())
                .filter(right -> right.toString().equalsIgnoreCase(wanted))
                .findFirst()
                .orElseThrow(() -> new WaybillException(
                        ErrorCode.INVALID_SETTING, "There is no such right. The rights are " + List.of(values())));
    }

    public boolean isOnNode() {
        return compareTo(MANAGE_USERS) >= 0;
    }

    /** The documented spelling, such as {@code read-content}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
