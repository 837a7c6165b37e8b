package dev.waybill.jms.network;

import static dev.waybill.jms.network.TestNode.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.api.network.NodeCard;
import dev.waybill.api.network.Peer;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.network.protocol.Position;
import dev.waybill.engine.network.protocol.Verdict;
import dev.waybill.engine.network.stream.ShipmentReceiver;
import dev.waybill.engine.network.wire.Label;
import dev.waybill.engine.network.wire.Parcel;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.security.cms.CmsSigner;
import dev.waybill.security.cms.CmsVerifier;
import dev.waybill.security.cms.Sealed;
import dev.waybill.security.keys.Authority;
import dev.waybill.security.keys.Certificates;
import dev.waybill.security.keys.CertifiedKey;
import dev.waybill.security.keys.Secrets;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.security.MessageDigest;
import java.security.NoSuchAlgorithmException;
import java.security.cert.X509Certificate;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** A peer whose frames a test writes itself, so that they can hold what no node would send. It has no address, and only calls. */
final class HandMadePeer {
    private static final int MAGIC_AND_VERSION = 0x57424e01;

    final String name;

    private final TestNode node;
    private final X509Certificate nodesCertificate;
    private final CertifiedKey key;
    private long run;

    HandMadePeer(String name, TestNode node) {
        this.name = name;
        this.node = node;
        nodesCertificate = Certificates.parse(node.card().certificate().getBytes(UTF_8));
        Instant now = Instant.now();
        key = Authority.issue(Authority.create("node", now), UUID.randomUUID().toString(), now, Authority.LIFETIME);
    }

    static HandMadePeer joined(String name, TestNode node) {
        var peer = new HandMadePeer(name, node);
        node.network().join(peer.peer());
        return peer;
    }

    static Message message(String queue, String text) {
        long now = System.currentTimeMillis();
        return new Message(
                "ID:" + UUID.randomUUID(),
                Address.queue(queue),
                now,
                now,
                0,
                4,
                true,
                null,
                null,
                null,
                new HashMap<>(),
                new Body(Body.Type.TEXT, text.getBytes(UTF_8)));
    }

    Peer peer() {
        return Peer.of(new NodeCard(name, "", Certificates.pem(key.certificate())));
    }

    Verdict ship(String sender, Message message) {
        return ship(message.destination().name(), new StoredMessage(sender, message, null));
    }

    Verdict ship(String queue, StoredMessage stored) {
        Parcel answer = only(Label.Kind.ANSWER, post(frame(sealed(Label.Kind.SHIPMENT, manifest(queue, stored)))));
        return ShipmentReceiver.Reply.decode(open(answer))
                .answer()
                .rulings()
                .get(0)
                .verdict();
    }

    /** Calls until it is given a shipment, and returns the first message in that. It never answers. */
    StoredMessage collect() {
        List<Parcel> parcels = eventually().until(() -> post(frame()), all -> !all.isEmpty());
        var in = new Decoder(open(only(Label.Kind.SHIPMENT, parcels)));
        in.getString();
        // The time, the round, and three positions.
        IntStream.range(0, 8).forEach(field -> in.getLong());
        in.getInt();
        Position.decode(in);
        OpaqueKey.decode(in);
        in.getLong();
        return StoredMessage.decode(in.getBytes());
    }

    /** One message, in a run of its own. */
    byte[] manifest(String queue, StoredMessage stored) {
        var out = new Encoder()
                .putString(queue)
                .putLong(System.currentTimeMillis())
                .putLong(0);
        Collections.nCopies(3, Position.NONE).forEach(none -> none.encode(out));
        new Position(++run, 1).encode(out.putInt(1));
        Parcel.newId().encode(out);
        return out.putLong(0).putBytes(stored.encode()).toBytes();
    }

    Parcel sealed(Label.Kind kind, byte[] content) {
        Sealed sealed = Sealed.of(new CmsSigner(key), nodesCertificate, parcelContext(kind, name, node.name), content);
        return new Parcel(
                new Label(kind, node.name, Parcel.newId(), List.of(name), 15, 0, new byte[0], sealed.signature()),
                sealed.bytes());
    }

    /** Signed with this peer's key, whichever node it claims to be of. */
    byte[] advert(String of, String publicQueue, UUID id) {
        byte[] content = new Encoder()
                .putLong(Long.MAX_VALUE / 4 + ++run)
                .putString(of)
                .putBytes(Certificates.der(key.certificate()))
                .putLong(0)
                .putString("")
                .putBoolean(false)
                .putInt(0)
                .putInt(1)
                .putString(publicQueue)
                .putString("")
                .putLong(0)
                .putLong(0)
                .putLong(id.getMostSignificantBits())
                .putLong(id.getLeastSignificantBits())
                .toBytes();
        byte[] signature = new CmsSigner(key)
                .sign(new Encoder().putString("waybill-advert").toBytes(), content);
        return new Encoder().putByte(1).putBytes(content).putBytes(signature).toBytes();
    }

    byte[] frame(Parcel... parcels) {
        return frame(List.of(), parcels);
    }

    byte[] frame(List<byte[]> adverts, Parcel... parcels) {
        byte[] head = new Encoder()
                .putInt(0)
                .putAll(adverts, (advert, out) -> out.putBytes(advert))
                .putInt(0)
                .putAll(List.of(parcels), (parcel, out) -> {
                    parcel.label().encode(out);
                    out.putInt(parcel.body().length).putBytes(sha256(parcel.body()));
                })
                .toBytes();
        byte[] nonce = Secrets.randomBytes(16);
        Sealed sealed =
                Sealed.of(new CmsSigner(key), nodesCertificate, frameContext(false, name, node.name, nonce), head);
        var out = new ByteArrayOutputStream();
        out.writeBytes(new Encoder()
                .putInt(MAGIC_AND_VERSION)
                .putString(name)
                .putString(node.name)
                .putBytes(nonce)
                .putBytes(sealed.signature())
                .putBytes(sealed.bytes())
                .toBytes());
        Stream.of(parcels).forEach(parcel -> out.writeBytes(parcel.body()));
        return out.toByteArray();
    }

    /** Returns the parcels of the answer. */
    List<Parcel> post(byte[] frame) {
        var answer = new ByteArrayOutputStream();
        try {
            node.network().exchange(new ByteArrayInputStream(frame), answer);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        var in = new Decoder(answer.toByteArray());
        assertThat(in.getInt()).isEqualTo(MAGIC_AND_VERSION);
        byte[] context = frameContext(true, in.getString(), in.getString(), in.getBytes());
        var head = new Decoder(
                new Sealed(in.getBytes(), in.getBytes()).open(new CmsVerifier(nodesCertificate), key, context));
        head.getAll(1000, version -> version.getString() + version.getLong());
        head.getAll(1000, Decoder::getBytes);
        head.getAll(
                1000, word -> List.of(word.getString(), OpaqueKey.decode(word), word.getString(), word.getString()));
        return head.getAll(1000, announced -> {
            Label label = Label.decode(announced);
            byte[] body = new byte[announced.getInt()];
            for (int i = 0; i < body.length; i++) {
                body[i] = in.getByte();
            }
            assertThat(announced.getBytes()).isEqualTo(sha256(body));
            return new Parcel(label, body);
        });
    }

    static Parcel only(Label.Kind kind, List<Parcel> parcels) {
        List<Parcel> found =
                parcels.stream().filter(parcel -> parcel.label().kind() == kind).toList();
        assertThat(found).hasSize(1);
        return found.get(0);
    }

    private byte[] open(Parcel parcel) {
        return new Sealed(parcel.label().signature(), parcel.body())
                .open(
                        new CmsVerifier(nodesCertificate),
                        key,
                        parcelContext(parcel.label().kind(), node.name, name));
    }

    private static byte[] frameContext(boolean isAnswer, String from, String to, byte[] nonce) {
        return new Encoder()
                .putString("waybill-frame")
                .putByte(1)
                .putBoolean(isAnswer)
                .putString(from)
                .putString(to)
                .putBytes(nonce)
                .toBytes();
    }

    private static byte[] parcelContext(Label.Kind kind, String from, String to) {
        return new Encoder()
                .putString("waybill-parcel")
                .putByte(1)
                .putString(kind.name())
                .putString(from)
                .putString(to)
                .toBytes();
    }

    private static byte[] sha256(byte[] bytes) {
        try {
            return MessageDigest.getInstance("SHA-256").digest(bytes);
        } catch (NoSuchAlgorithmException e) {
            throw new AssertionError(e);
        }
    }
}
