package dev.waybill.api.admin;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Part of a search's result, newest first.
 *
 * @param next the {@link AuditQuery#before} that continues the search, or null if it has reached the oldest record
 */
public record AuditPage(List<AuditRecord> records, @Nullable Long next) {
    public AuditPage {
        records = List.copyOf(records);
    }
}
