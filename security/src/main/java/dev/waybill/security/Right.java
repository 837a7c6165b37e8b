package dev.waybill.security;

import java.util.Locale;

/** What a principal may do with a queue. Every door uses this one list. */
public enum Right {
    SEND,
    RECEIVE,
    /** See headers, but not properties or bodies. */
    BROWSE,
    READ_CONTENT,
    REPLAY,
    PURGE,
    CONFIGURE,
    MANAGE_ACL;

    /** The documented spelling, such as {@code read-content}. */
    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
