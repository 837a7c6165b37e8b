package dev.waybill.api.admin;

import java.time.Instant;

/**
 * A signed statement of how far the audit trail reached.
 *
 * @param trail the trail's name, which its store keeps for life
 * @param hash that of the record with this sequence
 * @param json the statement and its signature, as one line. This is what to save
 */
public record AuditCheckpoint(String trail, long sequence, String hash, Instant time, String json) {}
