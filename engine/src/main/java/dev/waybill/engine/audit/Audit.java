package dev.waybill.engine.audit;

import dev.waybill.engine.store.Batch;
import dev.waybill.security.audit.AuditEvent;

/** Where the engine says what was done and tried. */
public final class Audit {
    /** The record commits with the batch. */
    public void add(Batch batch, AuditEvent event) {}

    /** Durable on return. */
    public void commit(AuditEvent event) {}

    /** For what can come in floods. It never throws or waits. */
    public void count(AuditEvent event) {}
}
