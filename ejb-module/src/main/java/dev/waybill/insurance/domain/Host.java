package dev.waybill.insurance.domain;

import java.util.Arrays;
import java.util.Optional;

/** The two legacy systems that each keep a copy of a member's address. */
public enum Host {
    HEALTH("health", "health plan system"),
    RETIREMENT("retirement", "retirement system");

    private final String id;
    private final String label;

    Host(String id, String label) {
        this.id = id;
        this.label = label;
    }

    public static Optional<Host> withId(String id) {
        return Arrays.stream(values()).filter(host -> host.id.equals(id)).findFirst();
    }

    /** Its name in settings, URLs and JSON. */
    public String id() {
        return id;
    }

    /** Its name in a sentence for an agent. */
    public String label() {
        return label;
    }
}
