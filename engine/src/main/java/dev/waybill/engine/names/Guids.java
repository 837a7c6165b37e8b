package dev.waybill.engine.names;

import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.StoreIdentity;
import dev.waybill.engine.message.Address;
import java.util.UUID;

/** The node's GUID and its queues'. A queue's is half of the node's and then its own number, so none is stored. */
public final class Guids {
    /** Set in every standard GUID. */
    private static final long VARIANT = Long.MIN_VALUE;

    private final StoreIdentity identity;

    public Guids(StoreIdentity identity) {
        this.identity = identity;
    }

    public UUID of(DestinationDefinition destination) {
        return new UUID(node().getMostSignificantBits(), VARIANT | destination.id());
    }

    /** Empty unless it is a lasting queue. */
    public String formatName(DestinationDefinition destination) {
        Address address = destination.address();
        if (address.kind() == Address.Kind.TOPIC || address.isTemporary() || destination.isSystem()) {
            return "";
        }
        return destination.settings().isPublic()
                ? "FormatName:PUBLIC=" + of(destination)
                : "FormatName:PRIVATE=%s\\%08x".formatted(node(), destination.id());
    }

    UUID node() {
        return UUID.fromString(identity.name());
    }

    /** One that no queue has, if the GUID is another node's. */
    long numberIn(UUID queue) {
        return queue.getMostSignificantBits() == node().getMostSignificantBits()
                ? queue.getLeastSignificantBits() ^ VARIANT
                : -1;
    }
}
