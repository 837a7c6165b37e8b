package dev.waybill.engine.protection;

import static java.util.Objects.requireNonNull;

import dev.waybill.engine.audit.Audit;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.Store;
import dev.waybill.log.Warnings;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.AuditEvent;
import dev.waybill.security.keys.Secrets;
import java.security.MessageDigest;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Enrolments in the store's catalogue. Each has an HMAC, or whoever could edit the store could enrol a key of their own. */
final class StoredEnrolments {
    static final String PREFIX = "key/certificate/";

    private static final int FORMAT = 1;

    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Tagged(String tagKey, byte[] content, byte[] tag) {
        static Tagged decode(byte[] value) {
            var in = new Decoder(value).expectVersion(FORMAT, "certificate");
            return new Tagged(in.getString(), in.getBytes(), in.getBytes());
        }

        Enrolment enrolment() {
            return Enrolment.decode(new Decoder(content));
        }
    }

    private final Warnings warnings = new Warnings(StoredEnrolments.class);
    private final Store store;
    private final KeyRing ring;
    private final Audit audit;

    StoredEnrolments(Store store, KeyRing ring, Audit audit) {
        this.store = store;
        this.ring = ring;
        this.audit = audit;
    }

    /** Null for a forgery. */
    @Nullable
    Enrolment read(String key, byte[] value) {
        Tagged tagged = Tagged.decode(value);
        if (isAuthentic(tagged)) {
            Enrolment enrolment = tagged.enrolment();
            // An old copy under another key would hide a retirement.
            if (key.equals(PREFIX + enrolment.fingerprint())) {
                return enrolment;
            }
        }
        warnings.error(
                "A certificate's enrolment was altered in the store, and is ignored. Find out who can write to the store, and enrol it again if it is missing from: waybill key list");
        audit.count(new AuditEvent(Principal.OWNER, "key.enrolment", key, false, "altered in the store"));
        return null;
    }

    /** Those whose HMAC key the operator is giving up are taken on trust, and tagged anew. */
    void tagAnewWhereKeyIsLost() {
        for (CatalogueEntry entry : store.listCatalogue(PREFIX)) {
            Tagged tagged = Tagged.decode(entry.value());
            if (!isAuthentic(tagged) && ring.settings().lost().contains(tagged.tagKey())) {
                store.commit(change(tagged.enrolment(), Principal.OWNER, "key.re-enrol"))
                        .await();
            }
        }
    }

    /** A batch that writes it, with its audit record. */
    Batch change(Enrolment enrolment, Principal by, String action) {
        byte[] content = enrolment.encode();
        byte[] tag = Secrets.hmac(ring.secret(Purposes.ENROLMENT), content);
        byte[] value = new Encoder()
                .putByte(FORMAT)
                .putString(requireNonNull(ring.find(Purposes.ENROLMENT)).name())
                .putBytes(content)
                .putBytes(tag)
                .toBytes();
        String key = PREFIX + enrolment.fingerprint();
        Batch batch = new Batch().change(key, ring.versionOf(key), value);
        Long since = enrolment.compromisedSince();
        String detail = "certificate " + enrolment.fingerprint()
                + (since == null ? "" : ", compromised since " + Instant.ofEpochMilli(since));
        audit.add(batch, new AuditEvent(by, action, enrolment.principal(), true, detail));
        return batch;
    }

    private boolean isAuthentic(Tagged tagged) {
        return MessageDigest.isEqual(tagged.tag(), Secrets.hmac(ring.secret(Purposes.ENROLMENT), tagged.content()));
    }
}
