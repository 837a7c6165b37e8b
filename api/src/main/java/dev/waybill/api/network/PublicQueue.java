package dev.waybill.api.network;

import java.util.UUID;

/** A queue in the directory. */
public record PublicQueue(String name, String node, String label, UUID category, UUID id) {
    /** What to send to. */
    public String fullName() {
        return name + "@" + node;
    }
}
