package dev.waybill.insurance.service;

/** Who may do what. */
public final class Roles {
    /** Members of Waybill's group of this name, and {@code admin}. */
    public static final String AGENTS = "agents";

    /** Only {@code admin}. */
    public static final String ADMINISTRATORS = "administrators";

    private Roles() {}
}
