package dev.waybill.api.network;

import java.util.Set;

/**
 * A node that this one trusts. This node calls the address on its card, if there is one and they have a link.
 *
 * @param link false if the two reach each other only through routing nodes
 * @param cost the link's, or 0 for what the sites say. Where the two ends differ, the higher counts
 * @param senders whom it may speak for, by their names there, or empty for all its own
 * @param tlsCertificate in PEM, what its HTTPS server must show or be issued by, or empty for the JVM's authorities
 */
public record Peer(NodeCard card, boolean link, int cost, Set<String> senders, String tlsCertificate, boolean paused) {
    public Peer {
        senders = Set.copyOf(senders);
    }

    /** With a link. */
    public static Peer of(NodeCard card) {
        return new Peer(card, true, 0, Set.of(), "", false);
    }

    public Peer withLink(boolean linked) {
        return new Peer(card, linked, cost, senders, tlsCertificate, paused);
    }

    public Peer withCost(int other) {
        return new Peer(card, link, other, senders, tlsCertificate, paused);
    }

    public Peer withSenders(Set<String> names) {
        return new Peer(card, link, cost, names, tlsCertificate, paused);
    }

    public Peer withTlsCertificate(String pem) {
        return new Peer(card, link, cost, senders, pem, paused);
    }

    public Peer withPaused(boolean on) {
        return new Peer(card, link, cost, senders, tlsCertificate, on);
    }
}
