package dev.waybill.engine.network;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.network.member.Addresses;
import dev.waybill.engine.network.member.Member;
import dev.waybill.engine.network.member.Membership;
import dev.waybill.engine.network.stream.EngineParts;
import dev.waybill.engine.network.stream.Offer;
import dev.waybill.engine.network.wire.Frame;
import dev.waybill.engine.network.wire.Frames;
import dev.waybill.engine.network.wire.Parcel;
import dev.waybill.security.Names;
import java.io.IOException;
import java.io.InputStream;
import java.time.InstantSource;
import java.util.ArrayDeque;
import java.util.Comparator;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Frames that travel one way, as mail. One may come late, twice or never, and the streams inside are made for that. Nothing is
 * written while there is nothing to say. One thread at a time may use it.
 */
public final class Letters {
    /** Well under what mail servers take, so that only a letter with one large message can be too large. */
    private static final int LETTER_BYTES = 2 << 20;

    private static final int ROUNDS_AT_ONCE = 16;

    private final Map<String, Correspondence> byPeer = new HashMap<>();
    private final Membership own;
    private final InstantSource clock;
    private final Topology topology;
    private final Exchanges exchanges;
    private final Frames frames;
    private final LongSupplier ticks;
    private final long resendMillis;

    public interface Postbox {
        /**
         * A letter that the mail server refuses counts as lost, and is sent again after growing waits.
         *
         * @throws IOException if the mail server is away
         */
        void post(String mailbox, String node, List<byte[]> parts) throws IOException;
    }

    Letters(EngineParts engine, Topology topology, Exchanges exchanges, LongSupplier ticks, long resendMillis) {
        own = engine.own();
        clock = engine.machinery().clock();
        frames = new Frames(own);
        this.topology = topology;
        this.exchanges = exchanges;
        this.ticks = ticks;
        this.resendMillis = resendMillis;
    }

    public String node() {
        return own.name();
    }

    public List<String> peers() {
        return mailed().map(Member::name).toList();
    }

    /** Takes in a letter, durably. What it calls for leaves with the next {@link #write}. */
    public void read(InputStream letter) throws IOException {
        Frames.Received received = exchanges.admit(letter, Frames.Part.LETTER);
        Member peer = received.call().peer();
        if (!peer.isMailed()) {
            throw new WaybillException(
                    ErrorCode.DISABLED,
                    "The node %s writes, and this node has no mailbox to answer it at. Run: waybill peer set %s --address mailto:NAME@DOMAIN"
                            .formatted(peer.name(), Names.shellWord(peer.name())));
        }
        Frame frame = aged(received.frame(), clock.millis() - received.call().writtenAt());
        Correspondence with = with(peer);
        topology.link(peer.name()).heard(frame.versions(), false);
        with.heard(frame, exchanges.receive(peer.name(), frame, with.takeConfirmed(frame.handovers())));
    }

    /** Posts what is due, and returns whether there may be more. */
    public boolean write(Postbox postbox) throws IOException {
        byPeer.keySet().retainAll(peers());
        List<Member> peers = mailed().toList();
        peers.forEach(peer -> topology.link(peer.name()).setPostable(true, resendMillis));
        boolean more = false;
        for (Member peer : peers) {
            more |= writeTo(peer, postbox);
        }
        return more;
    }

    /** No letter can leave this server now. */
    public void suspend(@Nullable String why) {
        for (String peer : peers()) {
            Link link = topology.link(peer);
            link.setPostable(false, resendMillis);
            if (why != null) {
                link.failed(why);
            }
        }
    }

    private boolean writeTo(Member peer, Postbox postbox) throws IOException {
        Correspondence with = with(peer);
        Link link = topology.link(peer.name());
        with.forgetOverdue(ticks.getAsLong());
        // Answers go apart from cargo, so that a refused letter of one's own holds up nothing of the peer's.
        for (Exchanges.Owed owed; (owed = with.nextOwed()) != null; with.paid(owed)) {
            post(peer, exchanges.compose(link, owed, new Cargo()), postbox);
        }
        for (int round = 0; round < ROUNDS_AT_ONCE; round++) {
            Cargo cargo = exchanges.load(peer.name(), new Cargo(with.underWay()));
            if (cargo.offers.isEmpty()) {
                if (topology.listingsToShare().stream().anyMatch(link::lacks) && with.mayRemind(ticks.getAsLong())) {
                    post(peer, exchanges.compose(link, Exchanges.Owed.NOTHING, cargo), postbox);
                }
                return false;
            }
            postCargo(peer, cargo, postbox);
        }
        return true;
    }

    /** The smallest go first, since a server may hang up on a letter that is too large. */
    private void postCargo(Member peer, Cargo cargo, Postbox postbox) throws IOException {
        Deque<Offer> left = cargo.offers.stream()
                .sorted(Comparator.comparingInt(offer -> Math.max(LETTER_BYTES, sizeOf(offer))))
                .collect(Collectors.toCollection(ArrayDeque::new));
        while (!left.isEmpty()) {
            var letter = new Cargo();
            int bytes = 0;
            do {
                bytes += sizeOf(left.getFirst());
                letter.add(left.removeFirst());
            } while (!left.isEmpty() && bytes + sizeOf(left.getFirst()) <= LETTER_BYTES);
            try {
                post(peer, exchanges.compose(topology.link(peer.name()), Exchanges.Owed.NOTHING, letter), postbox);
            } catch (IOException | RuntimeException | Error e) {
                Stream.concat(letter.offers.stream(), left.stream())
                        .forEach(offer -> offer.onLoss().run());
                throw e;
            }
            with(peer).posted(letter.pending(clock.millis()), ticks.getAsLong());
        }
    }

    private void post(Member peer, Frame frame, Postbox postbox) throws IOException {
        postbox.post(
                Addresses.mailbox(peer.peer().card().address()).orElseThrow(),
                peer.name(),
                frames.write(Frames.Call.dated(peer, clock.millis()), Frames.Part.LETTER, frame));
    }

    private Stream<Member> mailed() {
        return own.peers().stream().filter(Member::isMailed);
    }

    private Correspondence with(Member peer) {
        return byPeer.computeIfAbsent(peer.name(), name -> new Correspondence(resendMillis));
    }

    /** Time in the mail counts towards a message's time to live. */
    private static Frame aged(Frame frame, long millis) {
        return new Frame(
                frame.versions(),
                frame.adverts(),
                frame.handovers(),
                frame.parcels().stream()
                        .map(parcel -> new Parcel(parcel.label().heldFor(millis), parcel.body()))
                        .toList());
    }

    private static int sizeOf(Offer offer) {
        return offer.parcel().body().length;
    }
}
