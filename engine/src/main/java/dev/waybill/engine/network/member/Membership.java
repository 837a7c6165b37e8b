package dev.waybill.engine.network.member;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.network.NodeCard;
import dev.waybill.api.network.NodeRole;
import dev.waybill.engine.access.Records;
import dev.waybill.engine.audit.Audit;
import dev.waybill.engine.catalogue.NodeSettings;
import dev.waybill.engine.catalogue.StoreIdentity;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Utf8;
import dev.waybill.engine.message.Limits;
import dev.waybill.engine.protection.KeyRing;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Store;
import dev.waybill.log.Warnings;
import dev.waybill.security.Names;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.AuditEvent;
import dev.waybill.security.keys.Authority;
import dev.waybill.security.keys.Certificates;
import dev.waybill.security.keys.Gcm;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import javax.crypto.SecretKey;
import org.jspecify.annotations.Nullable;

/**
 * This node's role and key, and its peers. Each record is encrypted, or whoever could edit the store could name themselves as a
 * peer and be sent its messages. A node that has no record opens no key. Thread-safe.
 */
public final class Membership {
    public static final int MOST_NODES = 1000;

    // No node can have these names.
    private static final String ROLE = "$role";
    private static final String KEY = "$key";
    private static final byte[] HEADER = {1};

    private final Warnings warnings = new Warnings(Membership.class);
    private final AtomicLong changes = new AtomicLong();
    private final Records<byte[]> records;
    private final Store store;
    private final KeyRing ring;
    private final StoreIdentity identity;
    private final NodeSettings server;
    private final InstantSource clock;
    private volatile View view = new View(-1, null, null, new TreeMap<>());

    private record View(
            long changes, @Nullable NodeRole role, @Nullable NodeKey key, SortedMap<String, Member> peers) {}

    public Membership(
            Store store, Audit audit, KeyRing ring, StoreIdentity identity, NodeSettings server, InstantSource clock) {
        this.store = store;
        this.ring = ring;
        this.identity = identity;
        this.server = server;
        this.clock = clock;
        records = new Records<>(
                store, audit, "network/member/", bytes -> bytes, bytes -> bytes, changes::incrementAndGet);
    }

    /** Rises with each change. */
    public long version() {
        return view().changes();
    }

    /** The name follows the server's until it is stored, as it is with the first peer. So does an address that is not set. */
    public NodeRole role() {
        NodeRole role = Objects.requireNonNullElseGet(view().role(), this::defaultRole);
        return role.address().isEmpty() ? withAddress(role, server.address()) : role;
    }

    public String name() {
        return role().name();
    }

    public Collection<Member> peers() {
        return view().peers().values();
    }

    public @Nullable Member peer(String name) {
        return view().peers().get(name);
    }

    public SecretKey secret() {
        return ring.networkSecret();
    }

    /** It is made at first need. */
    public NodeKey key() {
        if (view().key() == null) {
            records.change(() -> {
                if (records.find(KEY) == null) {
                    renewKey(Principal.OWNER);
                }
            });
        }
        NodeKey key = view().key();
        if (key == null) {
            throw new WaybillException(
                    ErrorCode.KEY_UNAVAILABLE,
                    "This node's key was altered in the store, or its keys folder was given up. To make another: waybill node renew-key");
        }
        return key;
    }

    public NodeCard card() {
        // Servers that share a store have names of their own, and must all give one card.
        if (store.peers().isShared() && view().role() == null) {
            records.change(() -> keepName(Principal.OWNER));
        }
        NodeRole role = role();
        return new NodeCard(
                checkedName(role.name()),
                Addresses.checked(role.address()),
                Certificates.pem(key().key().certificate()));
    }

    public void renewKey(Principal by) {
        Instant now = clock.instant();
        var key = NodeKey.of(Authority.issue(Authority.create("node", now), identity.name(), now, Authority.LIFETIME));
        write(
                KEY,
                key.encode(),
                new AuditEvent(
                        by,
                        "node.key",
                        name(),
                        true,
                        Certificates.fingerprint(key.key().certificate())));
    }

    public void setRole(Principal by, NodeRole typed) {
        NodeRole given = Roles.checked(typed);
        NodeRole role = given.address().equals(Addresses.checked(server.address())) ? withAddress(given, "") : given;
        records.change(() -> {
            if (!role.name().equals(name()) && !peers().isEmpty()) {
                throw new WaybillException(
                        ErrorCode.IN_USE,
                        "Its peers know this node as " + Names.quote(name()) + ". To rename it, remove them first");
            }
            if (!role.equals(view().role())) {
                write(
                        ROLE,
                        Roles.encode(role),
                        new AuditEvent(by, "node.configure", role.name(), true, role.toString()));
            }
        });
    }

    /** Returns whether it is new. */
    public boolean join(Principal by, Member member) {
        var isNew = new AtomicBoolean();
        records.change(() -> {
            if (member.name().equals(name())
                    || member.certificate().equals(key().key().certificate())) {
                throw new WaybillException(
                        ErrorCode.INVALID_SETTING,
                        "That card has this node's own name or key. Give each node a name of its own, with WAYBILL_NODE or: waybill node set --name NAME");
            }
            Member old = peer(member.name());
            isNew.set(old == null);
            Limits.require("Peers of one node", peers().size() + (old == null ? 1L : 0L), MOST_NODES);
            keepName(by);
            if (old == null || !old.peer().equals(member.peer())) {
                write(
                        member.name(),
                        member.encode(),
                        new AuditEvent(
                                by, old == null ? "peer.add" : "peer.change", member.name(), true, member.toString()));
            }
        });
        return isNew.get();
    }

    public void setPaused(Principal by, String name, boolean paused) {
        records.change(() -> join(by, Member.of(required(name).peer().withPaused(paused))));
    }

    /** Returns whether it was a peer. */
    public boolean leave(Principal by, String typed) {
        String name = Names.checked("node", typed);
        var found = new AtomicBoolean();
        records.change(() -> {
            found.set(records.find(name) != null);
            if (found.get()) {
                write(name, null, new AuditEvent(by, "peer.remove", name, true, ""));
            }
        });
        return found.get();
    }

    public Member required(String typed) {
        Member member = peer(Names.fold(typed));
        if (member == null) {
            throw new WaybillException(ErrorCode.NO_SUCH_DESTINATION, "There is no peer " + Names.quote(typed));
        }
        return member;
    }

    private void keepName(Principal by) {
        if (view().role() == null) {
            setRole(by, defaultRole().withName(checkedName(name())));
        }
    }

    private NodeRole defaultRole() {
        return new NodeRole(Names.fold(server.name()), "", "", false, NodeRole.DEFAULT_HOPS, Map.of());
    }

    private static String checkedName(String name) {
        try {
            return Names.checked("node", name);
        } catch (WaybillException e) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING,
                    e.getMessage() + ". Change WAYBILL_NODE, or run: waybill node set --name NAME",
                    e);
        }
    }

    private static NodeRole withAddress(NodeRole role, String address) {
        return new NodeRole(role.name(), address, role.site(), role.routes(), role.maxHops(), role.siteCosts());
    }

    private void write(String name, byte @Nullable [] record, AuditEvent event) {
        records.write(
                new Batch(),
                name,
                record == null ? null : Gcm.seal(secret(), HEADER, Utf8.encode(name), record),
                event);
    }

    private View view() {
        records.catchUp();
        View known = view;
        long now = changes.get();
        if (known.changes() == now) {
            return known;
        }
        Map<String, byte[]> opened = new HashMap<>();
        records.all().forEach((name, stored) -> {
            if (stored.length > 0 && stored[0] > HEADER[0]) {
                // A later release's record is no forgery.
                new Decoder(stored).expectVersion(HEADER[0], "record of the network");
            }
            byte[] record = Gcm.open(secret(), stored, HEADER.length, Utf8.encode(name));
            if (record == null) {
                warnings.error("The network's record " + Names.quote(name)
                        + " was altered in the store, or its key was given up, so it is ignored. Set it again");
            } else {
                opened.put(name, record);
            }
        });
        byte[] role = opened.remove(ROLE);
        byte[] key = opened.remove(KEY);
        SortedMap<String, Member> peers = new TreeMap<>();
        opened.forEach((name, record) -> peers.put(name, Member.decode(record)));
        known = new View(
                now, role == null ? null : Roles.decode(role), key == null ? null : NodeKey.decode(key), peers);
        view = known;
        return known;
    }
}
