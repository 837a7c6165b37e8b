package dev.waybill.insurance.hosts;

/** The host takes no changes just now. That says nothing against the order, which should wait. */
public final class HostDown extends Exception {
    private static final long serialVersionUID = 1L;

    public HostDown(String reason) {
        super(reason);
    }
}
