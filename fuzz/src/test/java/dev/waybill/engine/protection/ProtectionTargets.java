package dev.waybill.engine.protection;

import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.Envelope;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.fuzz.Samples;
import dev.waybill.fuzz.Target;
import dev.waybill.security.keys.Authority;
import java.time.Instant;

/** What a signature covers, the records of keys, and what is in quarantine. */
public final class ProtectionTargets {
    private ProtectionTargets() {}

    public static Target<?> signedBytes() {
        return Target.of(SignedBytes::parse)
                .writtenBy(SignedBytes::whole)
                .seeds(new SignedBytes("store", Samples.message(Samples.bodies().get(1))).whole());
    }

    public static Target<?> dataKey() {
        return Target.stored(input -> WrappedKey.decode(new CatalogueEntry("key", 1, input)))
                .writtenBy(WrappedKey::encode)
                .seeds(new WrappedKey(1, 2, Samples.NOW, "master", new byte[60], 1).encode());
    }

    public static Target<?> quarantined() {
        var envelope = new Envelope(4, 0, 6, false, new OpaqueKey(1, 2), new OpaqueKey(3, 4));
        byte[] stored = new Quarantine.Held(1, "orders", "altered", Samples.NOW, 5, envelope, new byte[3]).encode();
        return Target.stored(Quarantine.Held::decode)
                .writtenBy(Quarantine.Held::encode)
                .seeds(stored)
                .faults(Samples.replace(
                        stored,
                        new Encoder().putByte(4).putLong(6),
                        new Encoder().putByte(10).putLong(6)));
    }

    /** An enrolment with and without its HMAC, a key's name, a private key, and the offer of a master key. */
    public static Target<?> keyRecords() {
        byte[] enrolment = Enrolment.of(
                        "alice", Authority.create("alice", Instant.EPOCH).certificate(), Enrolment.Source.ISSUED)
                .encode();
        var tagged =
                new Encoder().putByte(1).putString("tag").putBytes(enrolment).putBytes(new byte[32]);
        var wrapped =
                new Encoder().putByte(1).putString("private-1").putString("EC").putLong(Samples.NOW);
        return Target.anyOf(
                Target.stored(input -> Enrolment.decode(new Decoder(input)))
                        .writtenBy(Enrolment::encode)
                        .seeds(enrolment)
                        .faults(new Encoder().putBytes(new byte[0]).toBytes()),
                Target.stored(input -> StoredEnrolments.Tagged.decode(input).enrolment())
                        .seeds(tagged.toBytes()),
                Target.stored(input -> KeyRing.Named.decode(new CatalogueEntry("key", 1, input)))
                        .writtenBy(KeyRing.Named::encode)
                        .seeds(new KeyRing.Named("index", "index-1", Samples.NOW, 1).encode()),
                Target.stored(WrappedPrivateKey::decode)
                        .seeds(wrapped.putString("master")
                                .putBytes(new byte[60])
                                .toBytes()),
                Target.stored(MasterKeyOffers.Offer::decode)
                        .writtenBy(MasterKeyOffers.Offer::encode)
                        .seeds(new MasterKeyOffers.Offer("master", "id").encode()));
    }
}
