package dev.waybill.adapter.outbound;

import dev.waybill.security.Principal;
import jakarta.resource.spi.ConnectionRequestInfo;

/** Whom a connection is for. */
record ConnectionRequest(Principal principal) implements ConnectionRequestInfo {}
