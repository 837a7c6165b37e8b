package dev.waybill.api.admin;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What to look for in the audit trail. A null or blank condition matches everything. A text matches the whole value or, if
 * it ends with {@code *}, its start; case and surrounding spaces do not count.
 *
 * @param from the earliest time, included
 * @param until the latest time, excluded
 * @param before the {@link AuditPage#next} of the page before, or null for the newest records
 * @param limit the most records on a page, 1 to {@value #MAX_LIMIT}
 */
public record AuditQuery(
        @Nullable String principal,
        @Nullable String action,
        @Nullable String target,
        AuditRecord.@Nullable Outcome outcome,
        @Nullable Instant from,
        @Nullable Instant until,
        @Nullable Long before,
        int limit) {

    public static final int DEFAULT_LIMIT = 100;
    public static final int MAX_LIMIT = 1000;

    public AuditQuery {
        if (limit < 1 || limit > MAX_LIMIT) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING, "A page holds 1 to " + MAX_LIMIT + " audit records, not " + limit);
        }
        if (before != null && before < 1) {
            throw new WaybillException(ErrorCode.INVALID_SETTING, "An audit cursor is 1 or more, not " + before);
        }
        if (from != null && until != null && from.isAfter(until)) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING, "The search starts at " + from + ", after its end at " + until);
        }
    }

    public static AuditQuery all() {
        return new AuditQuery(null, null, null, null, null, null, null, DEFAULT_LIMIT);
    }

    public AuditQuery withPrincipal(@Nullable String value) {
        return new AuditQuery(value, action, target, outcome, from, until, before, limit);
    }

    public AuditQuery withAction(@Nullable String value) {
        return new AuditQuery(principal, value, target, outcome, from, until, before, limit);
    }

    public AuditQuery withTarget(@Nullable String value) {
        return new AuditQuery(principal, action, value, outcome, from, until, before, limit);
    }

    public AuditQuery withOutcome(AuditRecord.@Nullable Outcome value) {
        return new AuditQuery(principal, action, target, value, from, until, before, limit);
    }

    public AuditQuery withTimes(@Nullable Instant earliest, @Nullable Instant end) {
        return new AuditQuery(principal, action, target, outcome, earliest, end, before, limit);
    }

    public AuditQuery withBefore(@Nullable Long cursor) {
        return new AuditQuery(principal, action, target, outcome, from, until, cursor, limit);
    }

    public AuditQuery withLimit(int value) {
        return new AuditQuery(principal, action, target, outcome, from, until, before, value);
    }
}
