package dev.waybill.engine.network.member;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.network.NodeCard;
import dev.waybill.api.network.Peer;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.message.Limits;
import dev.waybill.security.Names;
import dev.waybill.security.Principal;
import dev.waybill.security.cms.CmsVerifier;
import dev.waybill.security.keys.Certificates;
import java.security.cert.X509Certificate;
import java.security.interfaces.ECPublicKey;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** A peer, with its certificate read. */
public record Member(Peer peer, X509Certificate certificate, CmsVerifier verifier, UUID id) {
    private static final Pattern ID =
            Pattern.compile("(?:^|,)CN=(\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})(?:,|$)");
    private static final int FORMAT = 1;
    private static final int MOST_SENDERS = 1000;
    private static final int LONGEST_PEM = 16 << 10;

    /** Brings a peer, as people write one, to its stored form. */
    public static Member of(Peer typed) {
        Limits.require(
                "Characters in a certificate",
                Math.max(
                        typed.card().certificate().length(),
                        typed.tlsCertificate().length()),
                LONGEST_PEM);
        Limits.require("Senders that a peer may speak for", typed.senders().size(), MOST_SENDERS);
        X509Certificate certificate =
                Certificates.parse(typed.card().certificate().strip().getBytes(UTF_8));
        Matcher id = ID.matcher(certificate.getSubjectX500Principal().getName());
        if (!id.find() || !(certificate.getPublicKey() instanceof ECPublicKey)) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING, "That certificate is no node's. Take the card from: waybill node card");
        }
        String tls = typed.tlsCertificate().strip();
        var peer = new Peer(
                new NodeCard(
                        Names.checked("node", typed.card().name()),
                        Addresses.checked(typed.card().address()),
                        Certificates.pem(certificate)),
                typed.link(),
                typed.cost() == 0 ? 0 : Roles.checkedCost(typed.cost()),
                typed.senders().stream().map(Member::sender).collect(Collectors.toSet()),
                tls.isEmpty() ? "" : Certificates.pem(Certificates.parse(tls.getBytes(UTF_8))),
                typed.paused());
        return new Member(peer, certificate, new CmsVerifier(certificate), UUID.fromString(id.group(1)));
    }

    public String name() {
        return peer.card().name();
    }

    /** Whether anything may cross its link now. */
    public boolean isOpen() {
        return peer.link() && !peer.paused();
    }

    public boolean isCallable() {
        return isOpen() && !peer.card().address().isEmpty() && !isMailed();
    }

    public boolean isMailed() {
        return isOpen() && Addresses.isMail(peer.card().address());
    }

    /** An application's name covers its beans. */
    public boolean speaksFor(Principal there) {
        return peer.senders().isEmpty()
                || peer.senders().contains(there.name())
                || peer.senders().contains(there.family());
    }

    static Member decode(byte[] stored) {
        return new Decoder(stored).expectVersion(FORMAT, "peer").checked(Member::read);
    }

    private static Member read(Decoder in) {
        return of(new Peer(
                new NodeCard(in.getString(), in.getString(), in.getString()),
                in.getBoolean(),
                in.getInt(),
                Set.copyOf(in.getAll(MOST_SENDERS, Decoder::getString)),
                in.getString(),
                in.getBoolean()));
    }

    byte[] encode() {
        return new Encoder()
                .putByte(FORMAT)
                .putString(name())
                .putString(peer.card().address())
                .putString(peer.card().certificate())
                .putBoolean(peer.link())
                .putInt(peer.cost())
                .putAll(peer.senders(), (sender, out) -> out.putString(sender))
                .putString(peer.tlsCertificate())
                .putBoolean(peer.paused())
                .toBytes();
    }

    /** For the audit trail. */
    @Override
    public String toString() {
        return "certificate %s, %s, cost %d, senders %s%s"
                .formatted(
                        Certificates.fingerprint(certificate),
                        peer.link() ? "link at '" + peer.card().address() + "'" : "no link",
                        peer.cost(),
                        peer.senders().isEmpty() ? "all" : new TreeSet<>(peer.senders()),
                        peer.paused() ? ", paused" : "");
    }

    private static String sender(String typed) {
        Principal sender = Principal.parse(typed);
        if (sender.kind() == Principal.Kind.REMOTE) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING,
                    "A peer speaks only for its own senders. Write " + Names.quote(sender.nameThere())
                            + ", without a node");
        }
        return sender.name();
    }
}
