package dev.waybill.engine.network.wire;

import dev.waybill.api.network.NodeRole;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.network.member.Member;
import dev.waybill.engine.network.member.Membership;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.security.cms.Sealed;
import dev.waybill.security.keys.Secrets;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What travels from one node to another, perhaps through others. It may be lost, repeated or overtaken. */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record Parcel(Label label, byte[] body) {
    private static final int ID_BYTES = 16;

    /** Only the peer can read it, and it shows that this node made it. */
    public static Parcel sealed(
            Label.Kind kind, Membership own, Member to, OpaqueKey id, byte[] ticket, byte[]... parts) {
        Sealed sealed = Sealed.of(own.key().signer(), to.certificate(), context(kind, own.name(), to.name()), parts);
        int maxHops = kind == Label.Kind.SHIPMENT ? own.role().maxHops() : NodeRole.MOST_HOPS;
        return new Parcel(
                new Label(kind, to.name(), id, List.of(own.name()), maxHops, 0, ticket, sealed.signature()),
                sealed.bytes());
    }

    public static Parcel plain(Label.Kind kind, String from, String to, byte[] body) {
        return new Parcel(
                new Label(kind, to, newId(), List.of(from), NodeRole.MOST_HOPS, 0, new byte[0], new byte[0]), body);
    }

    public static OpaqueKey newId() {
        return OpaqueKey.decode(new Decoder(Secrets.randomBytes(ID_BYTES)));
    }

    /** Null unless this peer sealed it for this node. */
    public byte @Nullable [] open(Membership own, Member from) {
        return new Sealed(label.signature(), body)
                .open(from.verifier(), own.key().key(), context(label.kind(), from.name(), own.name()));
    }

    private static byte[] context(Label.Kind kind, String from, String to) {
        return new Encoder()
                .putString("waybill-parcel")
                .putByte(Frames.VERSION)
                .putString(kind.name())
                .putString(from)
                .putString(to)
                .toBytes();
    }
}
