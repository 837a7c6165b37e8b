package dev.waybill.engine.protection;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Follower;
import dev.waybill.engine.store.Patience;
import dev.waybill.engine.store.Peers;
import dev.waybill.engine.store.Store;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Asks every node whether it can read a new master key, before anything is wrapped under it. A node answers with a hold. */
final class MasterKeyOffers {
    private static final Logger LOG = System.getLogger(MasterKeyOffers.class.getName());
    private static final String KEY = "key/offered";
    private static final int FORMAT = 1;
    private static final Duration PATIENCE = Duration.ofSeconds(5);

    record Offer(String master, String id) {
        static Offer decode(byte[] stored) {
            var in = new Decoder(stored).expectVersion(FORMAT, "offer of a master key");
            return new Offer(in.getString(), in.getString());
        }

        byte[] encode() {
            return new Encoder().putByte(FORMAT).putString(master).putString(id).toBytes();
        }

        String answer(boolean has) {
            return (has ? "keys/has/" : "keys/lacks/") + id;
        }
    }

    private final Peers peers;
    private final KeyRing ring;
    private final MasterKeys masters;
    private final Follower follower;
    private volatile @Nullable Offer open;
    private @Nullable Offer answered;
    private Peers.@Nullable Hold answer;

    MasterKeyOffers(Store store, KeyRing ring, MasterKeys masters) {
        this.ring = ring;
        this.masters = masters;
        peers = store.peers();
        follower = new Follower(store, List.of(KEY), changes -> {
            byte[] stored = changes.get(0).value();
            open = stored == null ? null : Offer.decode(stored);
        });
    }

    /** The key of a rotation that was refused, which the operator may since have copied to the other nodes. */
    @Nullable
    String refused() {
        follower.catchUp();
        Offer offer = open;
        return offer == null ? null : offer.master();
    }

    /**
     * Call it inside {@link Peers#exclusively}, so that no node starts meanwhile.
     *
     * @throws WaybillException {@code KEY_UNAVAILABLE} if a node lacks the key, and {@code BUSY} if one does not answer
     */
    void requireOnEveryNode(String master) {
        if (ring.presence.engines() <= 1) {
            return;
        }
        var offer = new Offer(master, UUID.randomUUID().toString());
        follower.commit(new Batch().change(KEY, ring.versionOf(KEY), offer.encode()));
        answerAny();
        Patience patience = new Patience(PATIENCE);
        while (peers.holds(offer.answer(true)) < ring.presence.engines()) {
            if (peers.holds(offer.answer(false)) > 0) {
                throw new WaybillException(
                        ErrorCode.KEY_UNAVAILABLE,
                        ("Another node cannot read the new master key '%s', so the old one stays. Copy %s to every node,"
                                        + " and then run: waybill key rotate master")
                                .formatted(master, masters.placeOf(master)));
            }
            if (!patience.pause()) {
                throw new WaybillException(
                        ErrorCode.BUSY,
                        "Another node has not said whether it can read the new master key, so the old one stays. In half"
                                + " a minute, run: waybill key rotate master");
            }
        }
    }

    /** For the batch that makes another key the master. */
    void withdraw(Batch batch) {
        if (refused() != null) {
            batch.change(KEY, ring.versionOf(KEY), null);
        }
    }

    /** Called often. It costs nothing unless the offer has changed. */
    synchronized void answerAny() {
        follower.catchUp();
        Offer offer = open;
        if (Objects.equals(offer, answered)) {
            return;
        }
        if (answer != null) {
            answer.close();
        }
        answer = offer == null ? null : peers.tryHold(offer.answer(canRead(offer.master())), false);
        answered = offer;
    }

    private boolean canRead(String master) {
        try {
            masters.get(master);
            return true;
        } catch (WaybillException e) {
            LOG.log(
                    Level.WARNING,
                    "The master key cannot be rotated until this node has the new one. " + e.getMessage());
            return false;
        }
    }
}
