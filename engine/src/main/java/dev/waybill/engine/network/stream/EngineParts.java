package dev.waybill.engine.network.stream;

import dev.waybill.engine.access.Gate;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.delivery.Machinery;
import dev.waybill.engine.effects.Landings;
import dev.waybill.engine.network.member.Membership;
import dev.waybill.engine.protection.NodeMessages;
import dev.waybill.engine.send.Sender;
import dev.waybill.engine.store.Store;

/** The parts of the engine that both ends of a stream work with. */
public record EngineParts(
        Machinery machinery,
        Catalogue catalogue,
        Gate gate,
        Sender sender,
        NodeMessages protection,
        Membership own,
        Gaps gaps) {
    Store store() {
        return machinery.store();
    }

    long now() {
        return machinery.clock().millis();
    }

    Landings landings() {
        return new Landings(catalogue, machinery.payloads(), machinery.effects());
    }

    Translation translation() {
        return new Translation(own);
    }
}
