package dev.waybill.engine.network;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Options;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Acls;
import dev.waybill.api.admin.Right;
import dev.waybill.api.network.Gap;
import dev.waybill.api.network.KnownNode;
import dev.waybill.api.network.Network;
import dev.waybill.api.network.NodeCard;
import dev.waybill.api.network.NodeRole;
import dev.waybill.api.network.OutgoingQueue;
import dev.waybill.api.network.Peer;
import dev.waybill.api.network.PeerStatus;
import dev.waybill.api.network.PublicQueue;
import dev.waybill.engine.audit.Audit;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.names.Resolver;
import dev.waybill.engine.network.member.Member;
import dev.waybill.engine.network.stream.Departure;
import dev.waybill.engine.network.stream.EngineParts;
import dev.waybill.engine.store.Batch;
import dev.waybill.security.Names;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.AuditEvent;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;

/** {@link Network} for one principal. */
record NetworkAdministration(
        EngineParts engine,
        Audit audit,
        Resolver resolver,
        NetworkStatus status,
        Departures departures,
        Exchanges exchanges,
        Principal caller)
        implements Network {
    private static final Duration TEST_LIFE = Duration.ofHours(1);

    @Override
    public NodeCard card() {
        engine.gate().requireSignedIn(caller, "node.card");
        return engine.own().card();
    }

    @Override
    public NodeRole role() {
        requireLook();
        return engine.own().role();
    }

    @Override
    public void setRole(NodeRole role) {
        requireChange();
        engine.own().setRole(caller, role);
    }

    @Override
    public NodeCard renewKey() {
        requireChange();
        engine.own().renewKey(caller);
        return engine.own().card();
    }

    @Override
    public boolean join(Peer peer) {
        requireChange();
        return engine.own().join(caller, Member.of(peer));
    }

    @Override
    public boolean leave(String peer) {
        requireChange();
        return engine.own().leave(caller, peer);
    }

    @Override
    public void setPaused(String peer, boolean paused) {
        requireChange();
        engine.own().setPaused(caller, peer, paused);
    }

    @Override
    public List<PeerStatus> peers() {
        requireLook();
        return status.peers();
    }

    @Override
    public List<KnownNode> nodes() {
        requireLook();
        return status.nodes();
    }

    @Override
    public List<PublicQueue> publicQueues() {
        engine.gate().requireSignedIn(caller, "queue.list");
        return status.publicQueues(name -> engine.gate().allowsAnything(caller, name));
    }

    @Override
    public List<OutgoingQueue> outgoing() {
        engine.gate().requireSignedIn(caller, "queue.list");
        return status.outgoing(name -> engine.gate().allows(caller, Right.BROWSE, name));
    }

    @Override
    public long abandon(String outgoingQueue) {
        Address address = resolver.whole(caller, Address.queue(outgoingQueue)).address();
        engine.gate().require(caller, Right.PURGE, address.name());
        Departure departure = departures.find(address);
        if (departure == null) {
            throw new WaybillException(
                    ErrorCode.NO_SUCH_DESTINATION, "There is no outgoing queue " + Names.quote(outgoingQueue));
        }
        audit.commit(new AuditEvent(caller, "abandon", address.name(), true, ""));
        return departure.abandon(caller);
    }

    @Override
    public List<Gap> gaps() {
        requireLook();
        return engine.gaps().list();
    }

    @Override
    public int dismissGaps() {
        requireChange();
        return engine.gaps().dismiss(caller);
    }

    @Override
    public String test(String peer) {
        requireChange();
        DestinationDefinition notices =
                engine.catalogue().noticesFor(engine.own().required(peer).name());
        long now = engine.machinery().clock().millis();
        var message = new Message(
                "ID:" + UUID.randomUUID(),
                notices.address(),
                now,
                now,
                now + TEST_LIFE.toMillis(),
                0,
                false,
                null,
                null,
                null,
                new HashMap<>(Map.of(Options.TRACE, true)),
                Body.NONE);
        var batch = new Batch();
        engine.sender()
                .admitWhole(caller, notices, new StoredMessage(caller.name(), message, null))
                .addTo(batch);
        engine.machinery().store().commit(batch).await();
        return message.id();
    }

    @Override
    public void exchange(InputStream request, OutputStream answer) throws IOException {
        try {
            exchanges.answer(request, answer);
        } catch (WaybillException e) {
            if (e.code() == ErrorCode.ACCESS_DENIED) {
                audit.count(new AuditEvent(
                        Principal.NOBODY.from(caller.origin()),
                        "link",
                        "",
                        false,
                        "it is no peer, or its key is wrong"));
            }
            throw e;
        }
    }

    private void requireLook() {
        if (!engine.gate().allows(caller, Right.MONITOR, Acls.NODE)) {
            requireChange();
        }
    }

    private void requireChange() {
        engine.gate().requireOnNode(caller, Right.MANAGE_NETWORK);
    }
}
