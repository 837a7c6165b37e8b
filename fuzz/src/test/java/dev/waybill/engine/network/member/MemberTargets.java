package dev.waybill.engine.network.member;

import dev.waybill.api.network.NodeCard;
import dev.waybill.api.network.NodeRole;
import dev.waybill.api.network.Peer;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.fuzz.Samples;
import dev.waybill.fuzz.Target;
import dev.waybill.security.keys.Authority;
import dev.waybill.security.keys.Certificates;
import dev.waybill.security.keys.CertifiedKey;
import java.time.Instant;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** What is inside the seals of the network's records: a peer, and this node's role and key. */
public final class MemberTargets {
    private static final CertifiedKey KEY = Authority.create(new UUID(1, 2).toString(), Instant.EPOCH);

    private MemberTargets() {}

    public static Target<?> all() {
        return Target.anyOf(peer(), role(), key());
    }

    private static Target<?> peer() {
        String pem = Certificates.pem(KEY.certificate());
        Peer plain = Peer.of(new NodeCard("branch", "", pem));
        Peer full = Peer.of(new NodeCard("branch", "https://branch.example:8181", pem))
                .withCost(5)
                .withSenders(Set.of("alice"))
                .withTlsCertificate(pem);
        byte[] stored = Member.of(full).encode();
        return Target.stored(input -> Member.decode(input).peer())
                .writtenBy(peer -> Member.of(peer).encode())
                .seeds(stored, Member.of(plain).encode())
                .faults(Samples.replace(stored, "branch", "?"), Samples.replace(stored, pem, "none"));
    }

    private static Target<?> role() {
        byte[] stored = Roles.encode(new NodeRole("hub", "", "north", true, 15, Map.of("east", 1, "west", 2)));
        return Target.stored(Roles::decode)
                .writtenBy(Roles::encode)
                .seeds(stored)
                .faults(Samples.replace(stored, "west", "east"));
    }

    private static Target<?> key() {
        byte[] stored = NodeKey.of(KEY).encode();
        return Target.stored(NodeKey::decode)
                .writtenBy(NodeKey::encode)
                .seeds(stored)
                .faults(
                        emptied(stored, KEY.privateKey().getEncoded()),
                        emptied(stored, Certificates.der(KEY.certificate())));
    }

    private static byte[] emptied(byte[] record, byte[] field) {
        return Samples.replace(record, new Encoder().putBytes(field), new Encoder().putBytes(new byte[0]));
    }
}
