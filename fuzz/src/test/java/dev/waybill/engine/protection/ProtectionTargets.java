package dev.waybill.engine.protection;

import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.fuzz.Samples;
import dev.waybill.fuzz.Target;

/** What a signature covers, and a data key's record. */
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
}
