package dev.waybill.security.audit;

import dev.waybill.security.Principal;

/** Something that a principal did or tried. It holds no content and no secret. */
public record AuditEvent(Principal who, String action, String target, boolean allowed, String detail) {}
