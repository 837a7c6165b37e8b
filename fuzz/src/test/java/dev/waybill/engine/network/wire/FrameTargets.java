package dev.waybill.engine.network.wire;

import static dev.waybill.api.ErrorCode.ACCESS_DENIED;
import static dev.waybill.api.ErrorCode.INVALID_MESSAGE;
import static dev.waybill.api.ErrorCode.INVALID_NAME;
import static dev.waybill.api.ErrorCode.NOT_SUPPORTED;
import static dev.waybill.api.ErrorCode.STORE_DAMAGED;

import dev.waybill.api.ErrorCode;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.network.Node;
import dev.waybill.engine.network.member.Member;
import dev.waybill.engine.network.member.Membership;
import dev.waybill.engine.network.route.AdvertTargets;
import dev.waybill.engine.network.stream.StreamTargets;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.fuzz.Samples;
import dev.waybill.fuzz.Target;
import dev.waybill.security.Sha256;
import dev.waybill.security.cms.Sealed;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.DataInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.Arrays;

/** Frames, with their labels and handovers. */
public final class FrameTargets {
    private static final ErrorCode[] REFUSALS = {INVALID_MESSAGE, INVALID_NAME, NOT_SUPPORTED, ACCESS_DENIED};
    private static final byte[] NONCE = new byte[16];

    private FrameTargets() {}

    /** A whole call: as a stranger makes one, and with a head that a peer has sealed. */
    public static Target<?> exchange() {
        Membership branch = Node.branch().parts().own();
        Member central = branch.required("central");
        Parcel shipment = Parcel.sealed(
                Label.Kind.SHIPMENT,
                branch,
                central,
                new OpaqueKey(1, 2),
                new byte[4],
                StreamTargets.manifest(Samples.plain().toArray(StoredMessage[]::new)));
        return Target.anyOf(
                Target.of(FrameTargets::call, REFUSALS).seeds(sealed(unsealed(shipment))),
                Target.of(input -> call(sealed(input)), REFUSALS)
                        .seeds(unsealedSeeds())
                        .seeds(unsealed(shipment), unsealed(shipment, AdvertTargets.offItsCurve())));
    }

    /** What is behind the seal, without the cost of one. */
    public static Target<?> head() {
        return Target.of(
                        input -> {
                            var in = new DataInputStream(new ByteArrayInputStream(input));
                            try {
                                return Frames.read(new Decoder(in.readNBytes(in.readUnsignedShort())), in);
                            } catch (EOFException cutShort) {
                                return null;
                            }
                        },
                        STORE_DAMAGED,
                        INVALID_MESSAGE,
                        INVALID_NAME)
                .then(frame -> frame.parcels().forEach(parcel -> {
                    var out = new Encoder();
                    parcel.label().heldFor(Long.MAX_VALUE).encode(out);
                    Target.require(
                            Label.decode(new Decoder(out.toBytes()))
                                    .passed()
                                    .equals(parcel.label().passed()),
                            "a label reads back");
                }))
                .seeds(unsealedSeeds());
    }

    /** A frame from the branch, up to its parcels' bodies. */
    public static byte[] start(byte[] head) {
        Membership branch = Node.branch().parts().own();
        byte[] context = new Encoder()
                .putString("waybill-frame")
                .putByte(1)
                .putByte(0)
                .putString("branch")
                .putString("central")
                .putBytes(NONCE)
                .toBytes();
        Sealed sealed =
                Sealed.of(branch.key().signer(), branch.required("central").certificate(), context, head);
        return names("branch")
                .putBytes(sealed.signature())
                .putBytes(sealed.bytes())
                .toBytes();
    }

    /** A frame up to its signature. */
    public static Encoder names(String from) {
        return new Encoder()
                .putInt(0x57424e01)
                .putString(from)
                .putString("central")
                .putBytes(NONCE);
    }

    private static byte[][] unsealedSeeds() {
        byte[] report = new Encoder()
                .putBytes(new byte[40])
                .putString("hub")
                .putInt(1)
                .putLong(1)
                .toBytes();
        return new byte[][] {
            unsealed(Parcel.plain(Label.Kind.COMPLAINT, "branch", "central", new byte[0])),
            unsealed(Parcel.plain(Label.Kind.REPORT, "branch", "central", report)),
            unsealed(Parcel.plain(Label.Kind.ANSWER, "branch", "elsewhere", new byte[3]))
        };
    }

    private static byte[] unsealed(Parcel parcel) {
        return unsealed(parcel, AdvertTargets.listing());
    }

    /** The head's length in two bytes, the head, and the bodies. */
    private static byte[] unsealed(Parcel parcel, byte[] advert) {
        var out = new Encoder()
                .putInt(1)
                .putString("branch")
                .putLong(1)
                .putInt(1)
                .putBytes(advert)
                .putInt(1);
        Handover.of(parcel.label(), Handover.Outcome.NO_ROOM, "full").encode(out);
        parcel.label().encode(out.putInt(1));
        byte[] head = out.putInt(parcel.body().length)
                .putBytes(Sha256.newDigest().digest(parcel.body()))
                .toBytes();
        return ByteBuffer.allocate(2 + head.length + parcel.body().length)
                .putShort((short) head.length)
                .put(head)
                .put(parcel.body())
                .array();
    }

    private static byte[] sealed(byte[] input) {
        if (input.length < 2) {
            return input;
        }
        int end = Math.min(input.length, 2 + ByteBuffer.wrap(input).getChar());
        return Encoder.join(start(Arrays.copyOfRange(input, 2, end)), Arrays.copyOfRange(input, end, input.length));
    }

    private static byte[] call(byte[] frame) throws IOException {
        var answer = new ByteArrayOutputStream();
        Node.central().network().exchange(new ByteArrayInputStream(frame), answer);
        return answer.toByteArray();
    }
}
