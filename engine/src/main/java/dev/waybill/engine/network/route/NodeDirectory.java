package dev.waybill.engine.network.route;

import dev.waybill.api.WaybillException;
import dev.waybill.api.network.PublicQueue;
import dev.waybill.engine.names.OtherNodes;
import dev.waybill.engine.network.member.Addresses;
import dev.waybill.engine.network.member.Member;
import dev.waybill.engine.network.member.Membership;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.Follower;
import dev.waybill.engine.store.Store;
import dev.waybill.log.Warnings;
import dev.waybill.security.Names;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * The latest advert of each node, this one's too, kept in the store for when it is offline. A peer's counts only if its own key
 * signed it. Any other node's only guides routing. Thread-safe.
 */
public final class NodeDirectory implements OtherNodes {
    private static final String PREFIX = "network/advert/";

    private final Warnings warnings = new Warnings(NodeDirectory.class);
    private final Map<String, Listing> listings = new ConcurrentHashMap<>();
    private final AtomicLong changes = new AtomicLong();
    private final Store store;
    private final Membership membership;
    private final Follower follower;

    public NodeDirectory(Store store, Membership membership) {
        this.store = store;
        this.membership = membership;
        follower = new Follower(store, List.of(PREFIX), this::follow);
    }

    /** Rises with each change. */
    public long version() {
        follower.catchUp();
        return changes.get();
    }

    public @Nullable Listing find(String node) {
        follower.catchUp();
        Listing listing = listings.get(node);
        return listing != null && fitsPeer(listing) ? listing : null;
    }

    public List<Listing> all() {
        follower.catchUp();
        return listings.values().stream().filter(this::fitsPeer).toList();
    }

    /** Lists this node, above a version that the others may still have from before a restore. */
    public void publish(Advert own, long above, long now) {
        change(batch -> {
            Listing old = listings.get(own.name());
            long version = Math.max(now, Math.max(above, old == null ? 0 : old.version()) + 1);
            put(
                    batch,
                    own.name(),
                    Listing.sign(own, version, membership.key().signer()).bytes());
        });
    }

    /** Keeps those that are sound and newer. If there is no room, the nodes that are not {@code wanted} go. */
    public void learn(List<byte[]> offered, Predicate<String> wanted) {
        Map<String, Listing> news = new HashMap<>();
        for (byte[] bytes : offered) {
            try {
                Listing listing = Listing.decode(bytes);
                if (isNews(listing) && listing.isSigned()) {
                    news.put(listing.advert().name(), listing);
                }
            } catch (WaybillException e) {
                warnings.warn("An advert of another node is ignored: " + e.getMessage());
            }
        }
        if (news.isEmpty()) {
            return;
        }
        change(batch -> {
            Set<String> kept = new HashSet<>(listings.keySet());
            if (kept.size() + news.size() > Membership.MOST_NODES) {
                listings.keySet().stream()
                        .filter(node -> !wanted.test(node) && !news.containsKey(node))
                        .forEach(node -> {
                            kept.remove(node);
                            put(batch, node, null);
                        });
            }
            news.forEach((node, listing) -> {
                if (isNews(listing) && (kept.contains(node) || isPeer(node) || kept.size() < Membership.MOST_NODES)) {
                    kept.add(node);
                    put(batch, node, listing.bytes());
                }
            });
        });
    }

    @Override
    public String ownName() {
        return membership.name();
    }

    @Override
    public boolean isPeer(String node) {
        return membership.peer(node) != null;
    }

    @Override
    public List<String> peersAt(String host) {
        return membership.peers().stream()
                .filter(peer -> !host.isEmpty()
                        && Addresses.hostOf(peer.peer().card().address()).equals(host))
                .map(Member::name)
                .toList();
    }

    @Override
    public Optional<String> peerWithId(UUID id) {
        return membership.peers().stream()
                .filter(peer -> peer.id().equals(id))
                .map(Member::name)
                .findFirst();
    }

    @Override
    public Stream<PublicQueue> publicQueues() {
        return membership.peers().stream()
                .flatMap(peer -> Stream.ofNullable(find(peer.name())))
                .flatMap(listing -> listing.advert().queues().stream());
    }

    private boolean isNews(Listing listing) {
        String node = listing.advert().name();
        Listing old = find(node);
        return !node.equals(membership.name())
                && fitsPeer(listing)
                && (old == null || old.version() < listing.version());
    }

    private boolean fitsPeer(Listing listing) {
        Member peer = membership.peer(listing.advert().name());
        return peer == null || peer.certificate().equals(listing.advert().certificate());
    }

    private void change(Consumer<Batch> fill) {
        follower.exclusively(() -> {
            synchronized (this) {
                var batch = new Batch();
                fill.accept(batch);
                follower.commit(batch);
                return batch;
            }
        });
    }

    private void put(Batch batch, String node, byte @Nullable [] bytes) {
        batch.change(PREFIX + node, CatalogueEntry.versionOf(store.readCatalogue(PREFIX + node)), bytes);
    }

    private void follow(List<Follower.Change> news) {
        for (Follower.Change change : news) {
            listings.compute(change.key().substring(PREFIX.length()), (node, old) -> sound(node, change.value()));
        }
        changes.incrementAndGet();
    }

    /** Checked again, since an edit of the store could otherwise point a label at another queue. Its node can send it anew. */
    private @Nullable Listing sound(String node, byte @Nullable [] stored) {
        try {
            Listing listing = stored == null ? null : Listing.decode(stored);
            return listing != null && listing.advert().name().equals(node) && listing.isSigned() ? listing : null;
        } catch (WaybillException e) {
            warnings.warn("The stored advert of " + Names.quote(node) + " is ignored: " + e.getMessage());
            return null;
        }
    }
}
