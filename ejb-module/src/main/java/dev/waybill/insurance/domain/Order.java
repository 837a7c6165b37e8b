package dev.waybill.insurance.domain;

import org.jspecify.annotations.Nullable;

/**
 * An instruction to both hosts to hold an address. A change makes one, and each settled call-back makes another.
 *
 * @param version rises with every order for the member; a host never applies one that is not above its own
 * @param plan the health plan to move to, or null to keep the present one
 * @param demo whether the member is made up, and so must not be sent to a host outside the demo
 */
public record Order(
        String reference,
        String memberId,
        long version,
        Address address,
        @Nullable String plan,
        boolean demo) {

    /** The same for every delivery of this order, and for no other order. */
    public String idempotencyKey() {
        return reference + "." + version;
    }
}
