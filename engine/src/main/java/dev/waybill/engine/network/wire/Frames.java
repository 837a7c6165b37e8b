package dev.waybill.engine.network.wire;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.network.member.Member;
import dev.waybill.engine.network.member.Membership;
import dev.waybill.security.Names;
import dev.waybill.security.Sha256;
import dev.waybill.security.cms.CmsVerifier;
import dev.waybill.security.cms.Sealed;
import dev.waybill.security.keys.Secrets;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.security.MessageDigest;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes and reads frames. A frame's head is checked before its parcels are read, so a stranger can have little read. */
public final class Frames {
    public static final int MOST_PARCELS = 1000;

    static final int VERSION = 1;

    private static final int MAGIC = 0x57424e00;
    private static final int LONGEST_NAME = 64;
    private static final int NONCE_BYTES = 16;
    private static final int LONGEST_HEAD = 8 << 20;
    private static final int LONGEST_BODIES = 96 << 20;

    private final Membership own;

    /**
     * One request and its answer, which is bound to it.
     *
     * @param peer at the link's other end
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    public record Call(Member peer, byte[] nonce) {
        public static Call to(Member peer) {
            return new Call(peer, Secrets.randomBytes(NONCE_BYTES));
        }

        /** For a letter, whose nonce begins with when it was written. */
        public static Call dated(Member peer, long millis) {
            return new Call(
                    peer,
                    ByteBuffer.wrap(Secrets.randomBytes(NONCE_BYTES))
                            .putLong(millis)
                            .array());
        }

        public long writtenAt() {
            return new Decoder(nonce).getLong();
        }
    }

    /** It is signed too, so that none can pass for another. The order is part of the format. */
    public enum Part {
        REQUEST,
        ANSWER,
        /** It goes one way, by mail. */
        LETTER
    }

    public record Received(Call call, Frame frame) {}

    public Frames(Membership own) {
        this.own = own;
    }

    /** Its bytes, in parts so that no body is copied. */
    public List<byte[]> write(Call call, Part part, Frame frame) {
        var head = new Encoder()
                .putAll(
                        frame.versions().entrySet(),
                        (node, out) -> out.putString(node.getKey()).putLong(node.getValue()))
                .putAll(frame.adverts(), (advert, out) -> out.putBytes(advert))
                .putAll(frame.handovers(), Handover::encode)
                .putAll(frame.parcels(), (parcel, out) -> {
                    parcel.label().encode(out);
                    out.putInt(parcel.body().length).putBytes(digest(parcel.body()));
                });
        String to = call.peer().name();
        Sealed sealed = Sealed.of(
                own.key().signer(),
                call.peer().certificate(),
                context(part, own.name(), to, call.nonce()),
                head.toBytes());
        byte[] first = new Encoder()
                .putInt(MAGIC | VERSION)
                .putString(own.name())
                .putString(to)
                .putBytes(call.nonce())
                .putBytes(sealed.signature())
                .putBytes(sealed.bytes())
                .toBytes();
        return Stream.concat(Stream.of(first), frame.parcels().stream().map(Parcel::body))
                .toList();
    }

    /** The call is the one that an answer is to, and otherwise null. */
    public Received read(InputStream bytes, Part part, @Nullable Call answered) throws IOException {
        var in = new DataInputStream(bytes);
        try {
            int magic = in.readInt();
            if (magic != (MAGIC | VERSION)) {
                throw (magic & ~0xff) == MAGIC
                        ? new WaybillException(
                                ErrorCode.NOT_SUPPORTED,
                                "The frame has version %d, and this node speaks %d".formatted(magic & 0xff, VERSION))
                        : malformed("it is none of Waybill's");
            }
            String from = new String(field(in, LONGEST_NAME), UTF_8);
            String to = new String(field(in, LONGEST_NAME), UTF_8);
            byte[] nonce = field(in, NONCE_BYTES);
            Member peer = answered == null ? own.peer(from) : answered.peer();
            if (peer == null || !to.equals(own.name())) {
                // So that a malformed frame gets one answer, whether or not it has a peer's name.
                discardField(in, CmsVerifier.MAX_SIGNATURE_BYTES);
                discardField(in, LONGEST_HEAD);
                throw stranger(from, to);
            }
            var call = answered == null ? new Call(peer, nonce) : answered;
            byte[] head = new Sealed(field(in, CmsVerifier.MAX_SIGNATURE_BYTES), field(in, LONGEST_HEAD))
                    .open(peer.verifier(), own.key().key(), context(part, peer.name(), to, call.nonce()));
            if (head == null) {
                throw stranger(from, to);
            }
            return new Received(call, read(new Decoder(head), in));
        } catch (EOFException e) {
            throw malformed("it is cut short");
        } catch (WaybillException e) {
            throw e.code() == ErrorCode.STORE_DAMAGED ? malformed(String.valueOf(e.getMessage())) : e;
        }
    }

    /** Reads an opened head, and the bodies that it announces. */
    static Frame read(Decoder head, DataInputStream in) throws IOException {
        @SuppressWarnings("ArrayRecordComponent") // Never compared.
        record Announced(Label label, int length, byte[] digest) {}
        Map<String, Long> versions = new HashMap<>();
        head.getAll(2 * Membership.MOST_NODES + 1, node -> Map.entry(Label.node(node), node.getLong()))
                .forEach(node -> versions.put(node.getKey(), node.getValue()));
        List<byte[]> adverts = head.getAll(2 * Membership.MOST_NODES + 1, Decoder::getBytes);
        List<Handover> handovers = head.getAll(MOST_PARCELS, Handover::decode);
        List<Parcel> parcels = new ArrayList<>();
        List<Announced> announced = head.getAll(
                MOST_PARCELS, parcel -> new Announced(Label.decode(parcel), parcel.getInt(), parcel.getBytes()));
        int room = LONGEST_BODIES;
        for (Announced one : announced) {
            room -= checked(one.length(), room);
        }
        for (Announced one : announced) {
            byte[] body = exactly(in, one.length(), LONGEST_BODIES);
            if (!MessageDigest.isEqual(digest(body), one.digest())) {
                throw malformed("a parcel was altered on the link");
            }

            parcels.add(new Parcel(one.label(), body));
        }
        return new Frame(versions, adverts, handovers, parcels);
    }

    private static byte[] field(DataInputStream in, int most) throws IOException {
        return exactly(in, in.readInt(), most);
    }

    /** It reads, since the JDK's HTTP server loses count of a request at a skip, and waits for more. */
    private static void discardField(DataInputStream in, int most) throws IOException {
        byte[] buffer = new byte[4096];
        for (int left = checked(in.readInt(), most); left > 0; left -= buffer.length) {
            in.readFully(buffer, 0, Math.min(left, buffer.length));
        }
    }

    private static int checked(int length, int most) {
        if (length < 0 || length > most) {
            throw malformed("it has a length of " + length + ", where " + most + " is the most");
        }
        return length;
    }

    private static byte[] exactly(InputStream in, int length, int most) throws IOException {
        byte[] bytes = in.readNBytes(checked(length, most));
        if (bytes.length < length) {
            throw new EOFException();
        }
        return bytes;
    }

    @SuppressWarnings("EnumOrdinal")
    private static byte[] context(Part part, String from, String to, byte[] nonce) {
        return new Encoder()
                .putString("waybill-frame")
                .putByte(VERSION)
                .putByte(part.ordinal())
                .putString(from)
                .putString(to)
                .putBytes(nonce)
                .toBytes();
    }

    private static byte[] digest(byte[] body) {
        return Sha256.newDigest().digest(body);
    }

    /** One wording, so that a stranger cannot find out who the peers are. */
    private static WaybillException stranger(String from, String to) {
        return new WaybillException(
                ErrorCode.ACCESS_DENIED,
                "A frame from %s for %s is refused: each must have the other's present card. On both, run: waybill peer add"
                        .formatted(Names.quote(from), Names.quote(to)));
    }

    private static WaybillException malformed(String how) {
        return new WaybillException(ErrorCode.INVALID_MESSAGE, "A frame is refused: " + how);
    }
}
