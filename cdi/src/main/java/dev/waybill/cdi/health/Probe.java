package dev.waybill.cdi.health;

import dev.waybill.cdi.Adapter;
import dev.waybill.cdi.RunningAdapter;
import java.util.Locale;

/**
 * What an orchestrator asks. A full disk fails none of them: a restart would not help, and the consumers and operators who can
 * make room come through the same load balancer as the senders.
 */
enum Probe {
    LIVENESS,
    READINESS,
    STARTUP;

    /** A system property that the launcher, or a domain's lifecycle module, holds until recovery and deployment are over. */
    private static final String STARTING = "dev.waybill.starting";

    boolean isUp() {
        return RunningAdapter.find().filter(this::isUp).isPresent();
    }

    String checkName() {
        return "waybill-" + name().toLowerCase(Locale.ROOT);
    }

    private boolean isUp(Adapter adapter) {
        return switch (this) {
            case LIVENESS -> adapter.reconnects() || adapter.health().live();
            case READINESS -> STARTUP.isUp(adapter) && adapter.health().live() && !adapter.isDraining();
            case STARTUP -> !Boolean.getBoolean(STARTING);
        };
    }
}
