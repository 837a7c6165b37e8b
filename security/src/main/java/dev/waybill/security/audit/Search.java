package dev.waybill.security.audit;

import dev.waybill.api.admin.AuditQuery;
import dev.waybill.api.admin.AuditRecord;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Which records a query wants. */
public final class Search {
    private Search() {}

    public static Predicate<AuditRecord> of(AuditQuery query) {
        Predicate<String> principal = text(query.principal());
        Predicate<String> action = text(query.action());
        Predicate<String> target = text(query.target());
        return record -> principal.test(record.principal())
                && action.test(record.action())
                && target.test(record.target())
                && (query.outcome() == null || query.outcome() == record.outcome())
                && (query.from() == null || !record.time().isBefore(query.from()))
                && (query.until() == null || record.time().isBefore(query.until()));
    }

    private static Predicate<String> text(@Nullable String typed) {
        String wanted = typed == null || typed.isBlank() ? "*" : Texts.clean(typed.strip(), Integer.MAX_VALUE);
        return wanted.endsWith("*")
                ? value -> value.regionMatches(true, 0, wanted, 0, wanted.length() - 1)
                : wanted::equalsIgnoreCase;
    }
}
