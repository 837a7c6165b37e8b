package dev.waybill.engine.network;

import dev.waybill.api.QueueSettings;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Right;
import dev.waybill.api.network.Network;
import dev.waybill.api.network.Peer;
import dev.waybill.engine.Engine;
import dev.waybill.engine.catalogue.NodeSettings;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.names.Resolver;
import dev.waybill.engine.network.stream.EngineParts;
import dev.waybill.engine.store.StoreProvider;
import dev.waybill.fuzz.Samples;
import dev.waybill.fuzz.Scratch;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.Retention;
import dev.waybill.security.keys.KeySettings;
import java.nio.file.Path;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Optional;

/** An engine on a file store, with no threads and no carrier, so it calls nobody. */
public record Node(Engine engine) {
    private static Node central;
    private static Node branch;

    /** It has the queues {@code orders} and {@code replies}, to which the branch's {@code alice} may send. */
    public static synchronized Node central() {
        if (central == null) {
            central = start("central");
            branch = start("branch");
            central.network().join(Peer.of(branch.network().card()));
            branch.network().join(Peer.of(central.network().card()));
            for (String queue : List.of("orders", "replies")) {
                central.engine.declare(
                        Principal.OWNER,
                        Address.queue(queue),
                        QueueSettings.defaults().withLabel(queue));
                central.engine.acls(Principal.OWNER).add(queue, AclEntry.allowing("alice@branch", Right.SEND));
            }
        }
        return central;
    }

    /** The central node's peer. */
    public static synchronized Node branch() {
        central();
        return branch;
    }

    private static Node start(String name) {
        Path folder = Scratch.folder();
        return new Node(Engine.start(
                StoreProvider.openUrl("waybill:file:" + folder.resolve("store")),
                KeySettings.in(folder.resolve("keys")),
                Retention.DEFAULT,
                InstantSource.fixed(Instant.ofEpochMilli(Samples.NOW)),
                NodeSettings.read(setting -> Optional.empty(), name),
                housekeeping -> {}));
    }

    public Network network() {
        return engine.network().as(Principal.OWNER);
    }

    public EngineParts parts() {
        return ((NetworkAdministration) network()).engine();
    }

    public Resolver resolver() {
        return ((NetworkAdministration) network()).resolver();
    }
}
