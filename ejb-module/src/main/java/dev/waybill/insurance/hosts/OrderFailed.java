package dev.waybill.insurance.hosts;

/** The host is up, yet gave no verdict on this order. The delivery rolls back and uses one of its attempts. */
final class OrderFailed extends RuntimeException {
    private static final long serialVersionUID = 1L;

    OrderFailed(String reason) {
        super(reason);
    }
}
