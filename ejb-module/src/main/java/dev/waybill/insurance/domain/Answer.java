package dev.waybill.insurance.domain;

/** A host's verdict on its way back, with the order that it belongs to. */
public record Answer(String reference, String memberId, long version, Host host, Verdict verdict) {
    public static Answer to(Order order, Host host, Verdict verdict) {
        return new Answer(order.reference(), order.memberId(), order.version(), host, verdict);
    }
}
