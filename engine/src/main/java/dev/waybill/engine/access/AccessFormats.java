package dev.waybill.engine.access;

import dev.waybill.api.Origin;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Right;
import dev.waybill.api.admin.Users;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.security.Account;
import dev.waybill.security.ApiToken;
import dev.waybill.security.Principal;
import dev.waybill.security.Principal.Proof;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** How users, tokens, ACLs and sign-ins are stored. */
final class AccessFormats {
    /** Format 1 has no version and cannot be disabled. */
    private static final int USER_FORMAT = 2;

    private static final int TOKEN_FORMAT = 1;
    private static final int ACL_FORMAT = 1;

    private static final byte UNPROVED = 0;
    private static final byte BY_PASSWORD = 1;
    private static final byte BY_TOKEN = 2;
    private static final byte VOUCHED = 3;

    /** Far more than a sign-in has. Each takes stack to read. */
    private static final int MOST_VOUCHERS = 64;

    private AccessFormats() {}

    static byte[] encodeUser(Account account) {
        var out = new Encoder().putByte(USER_FORMAT).putString(account.name()).putString(account.passwordHash());
        out.putInt(account.version()).putBoolean(account.disabled());
        account.groups().forEach(out::putString);
        return out.toBytes();
    }

    static Account decodeUser(byte[] stored) {
        return new Decoder(stored).checked(AccessFormats::getUser);
    }

    private static Account getUser(Decoder in) {
        boolean current = in.getVersion(USER_FORMAT, "user") == USER_FORMAT;
        String name = in.getString();
        String passwordHash = in.getString();
        int version = current ? in.getInt() : 0;
        boolean disabled = current && in.getBoolean();
        Set<String> groups = new HashSet<>();
        while (in.hasMore()) {
            groups.add(in.getString());
        }
        return new Account(name, groups, passwordHash, version, disabled);
    }

    static byte[] encodeToken(ApiToken token) {
        Users.Token facts = token.facts();
        return new Encoder()
                .putByte(TOKEN_FORMAT)
                .putString(facts.id())
                .putString(facts.user())
                .putString(facts.label())
                .putLong(facts.issuedAt().toEpochMilli())
                .putLong(facts.expiresAt().toEpochMilli())
                .putString(token.hash())
                .toBytes();
    }

    static ApiToken decodeToken(byte[] stored) {
        var in = new Decoder(stored).expectVersion(TOKEN_FORMAT, "token");
        return new ApiToken(
                new Users.Token(
                        in.getString(),
                        in.getString(),
                        in.getString(),
                        Instant.ofEpochMilli(in.getLong()),
                        Instant.ofEpochMilli(in.getLong())),
                in.getString());
    }

    static byte[] encodeAcl(List<AclEntry> entries) {
        var out = new Encoder().putByte(ACL_FORMAT);
        for (AclEntry entry : entries) {
            out.putString(entry.principal());
            for (Set<Right> rights : List.of(entry.allow(), entry.deny())) {
                out.putInt(rights.size());
                rights.forEach(right -> out.putString(right.name()));
            }
        }
        return out.toBytes();
    }

    static List<AclEntry> decodeAcl(byte[] stored) {
        var in = new Decoder(stored).expectVersion(ACL_FORMAT, "ACL");
        List<AclEntry> entries = new ArrayList<>();
        while (in.hasMore()) {
            entries.add(new AclEntry(in.getString(), rights(in), rights(in)));
        }
        return List.copyOf(entries);
    }

    /** With how they signed in, and less where from. */
    static void putPrincipal(Encoder out, Principal who) {
        out.putString(who.kind().name())
                .putString(who.name())
                .putInt(who.groups().size());
        who.groups().forEach(out::putString);
        if (who.proof() instanceof Proof.Password password) {
            out.putByte(BY_PASSWORD).putInt(password.version());
        } else if (who.proof() instanceof Proof.Token token) {
            out.putByte(BY_TOKEN).putString(token.id());
        } else if (who.proof() instanceof Proof.Vouched vouched) {
            putPrincipal(out.putByte(VOUCHED), vouched.by());
        } else {
            out.putByte(UNPROVED);
        }
    }

    static Principal getPrincipal(Decoder in) {
        return in.checked(same -> getPrincipal(in, MOST_VOUCHERS));
    }

    private static Principal getPrincipal(Decoder in, int vouchersLeft) {
        if (vouchersLeft < 0) {
            throw Decoder.damaged("more than " + MOST_VOUCHERS + " who vouch for each other");
        }
        Principal.Kind kind = in.getEnum(Principal.Kind.class);
        String name = in.getString();
        Set<String> groups = Set.copyOf(in.getAll(Decoder::getString));
        Proof proof =
                switch (in.getByte()) {
                    case BY_PASSWORD -> new Proof.Password(in.getInt());
                    case BY_TOKEN -> new Proof.Token(in.getString());
                    case VOUCHED -> new Proof.Vouched(getPrincipal(in, vouchersLeft - 1));
                    default -> Proof.NONE;
                };
        return new Principal(kind, name, groups, proof, Origin.LOCAL);
    }

    private static Set<Right> rights(Decoder in) {
        return Set.copyOf(in.getAll(right -> right.getEnum(Right.class)));
    }
}
