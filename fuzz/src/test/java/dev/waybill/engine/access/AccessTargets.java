package dev.waybill.engine.access;

import dev.waybill.api.Origin;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Right;
import dev.waybill.api.admin.Users;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.fuzz.Samples;
import dev.waybill.fuzz.Stretch;
import dev.waybill.fuzz.Target;
import dev.waybill.security.Account;
import dev.waybill.security.ApiToken;
import dev.waybill.security.Principal;
import java.time.Instant;
import java.util.List;
import java.util.Set;

/** The records of users, tokens, ACLs and sign-ins. */
public final class AccessTargets {
    private AccessTargets() {}

    public static Target<?> all() {
        byte[] user = AccessFormats.encodeUser(new Account("alice", Set.of("agents"), "$argon2id$"));
        Principal alice = Principal.user("alice").provedBy(new Principal.Proof.Token("1"), Origin.LOCAL);
        byte[] vouched = encode(
                Principal.companyUser("bob", Set.of("agents"), new Principal.Proof.Vouched(alice), Origin.LOCAL));
        return Target.anyOf(
                Target.stored(AccessFormats::decodeUser)
                        .writtenBy(AccessFormats::encodeUser)
                        .seeds(user)
                        .faults(Samples.replace(user, "agents", "?")),
                Target.stored(AccessFormats::decodeToken)
                        .writtenBy(AccessFormats::encodeToken)
                        .seeds(AccessFormats.encodeToken(new ApiToken(
                                new Users.Token("1", "alice", "label", Instant.EPOCH, Instant.EPOCH), "hash"))),
                Target.stored(AccessFormats::decodeAcl)
                        .writtenBy(AccessFormats::encodeAcl)
                        .seeds(AccessFormats.encodeAcl(List.of(
                                AclEntry.allowing("alice", Right.SEND), AclEntry.denying("bob", Right.values())))),
                Target.stored(input -> AccessFormats.getPrincipal(new Decoder(Stretch.bytes(input, 1 << 20))))
                        .writtenBy(AccessTargets::encode)
                        .seeds(vouched)
                        .faults(
                                Samples.replace(vouched, "sso:bob", "?"),
                                Stretch.repeating(
                                        new byte[0],
                                        new Encoder()
                                                .putString("USER")
                                                .putString("a")
                                                .putInt(0)
                                                .putByte(3)
                                                .toBytes())));
    }

    private static byte[] encode(Principal principal) {
        var out = new Encoder();
        AccessFormats.putPrincipal(out, principal);
        return out.toBytes();
    }
}
