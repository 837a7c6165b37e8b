package dev.waybill.engine.protection;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Keys;
import dev.waybill.engine.audit.Audit;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Envelope;
import dev.waybill.engine.store.ReservedQueues;
import dev.waybill.engine.store.Scan;
import dev.waybill.engine.store.Settlement;
import dev.waybill.engine.store.Store;
import dev.waybill.log.Warnings;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.AuditEvent;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.function.BiConsumer;
import java.util.function.Consumer;

/** Keeps records that have failed a check, byte for byte, where no consumer meets them. */
final class Quarantine {
    private static final Envelope KEPT = new Envelope(0, 0, 0, false, null, null);
    private static final int FORMAT = 1;
    private static final int LISTED = 1000;

    /** An entry as it was in its queue, and why it is here. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Held(long queue, String origin, String reason, long at, long dueAt, Envelope envelope, byte[] payload) {
        static Held decode(byte[] stored) {
            return new Decoder(stored)
                    .expectVersion(FORMAT, "quarantined record")
                    .checked(Held::read);
        }

        private static Held read(Decoder in) {
            return new Held(
                    in.getLong(),
                    in.getString(),
                    in.getString(),
                    in.getLong(),
                    in.getLong(),
                    Envelopes.get(in),
                    in.getBytes());
        }

        byte[] encode() {
            var out = new Encoder()
                    .putByte(FORMAT)
                    .putLong(queue)
                    .putString(origin)
                    .putString(reason)
                    .putLong(at);
            Envelopes.put(out.putLong(dueAt), envelope);
            return out.putBytes(payload).toBytes();
        }
    }

    private final Warnings warnings = new Warnings(Quarantine.class);
    private final Store store;
    private final Audit audit;
    private final InstantSource clock;

    Quarantine(Store store, Audit audit, InstantSource clock) {
        this.store = store;
        this.audit = audit;
        this.clock = clock;
    }

    boolean isEmpty() {
        return store.depth(ReservedQueues.QUARANTINE) == 0;
    }

    /** Adds the move and its audit record to the batch. */
    void admit(Batch batch, Claim claim, String origin, Unfit why) {
        Entry entry = claim.entry();
        var held = new Held(
                entry.queue(),
                origin,
                why.reason(),
                clock.millis(),
                entry.envelope().dueAt(),
                entry.envelope(),
                claim.payload());
        batch.move(claim, held.encode(), KEPT, ReservedQueues.QUARANTINE);
        audit.add(batch, new AuditEvent(Principal.OWNER, "quarantine", origin, false, why.reason()));
        warnings.error("A message in '%s' is quarantined, because %s. See: waybill key quarantine"
                .formatted(origin, why.reason()));
    }

    List<Keys.Quarantined> list() {
        List<Keys.Quarantined> found = new ArrayList<>();
        for (Entry entry : store.scan(Scan.of(ReservedQueues.QUARANTINE), LISTED)) {
            byte[] stored = store.peek(entry.queue(), entry.id());
            if (stored != null) {
                Held held = Held.decode(stored);
                found.add(new Keys.Quarantined(
                        entry.id(),
                        held.origin(),
                        held.reason(),
                        Instant.ofEpochMilli(held.at()),
                        held.payload().length));
            }
        }
        return found;
    }

    /** Puts it back as it was. The check throws to refuse. */
    void release(long id, Principal by, Consumer<Held> check) {
        settle(id, by, "quarantine.release", (batch, claim) -> {
            Held held = Held.decode(claim.payload());
            check.accept(held);
            batch.move(claim, held.payload(), held.envelope().withDueAt(held.dueAt()), held.queue());
        });
    }

    void discard(long id, Principal by) {
        settle(id, by, "quarantine.discard", Batch::remove);
    }

    private void settle(long id, Principal by, String action, BiConsumer<Batch, Claim> outcome) {
        Claim claim = id < 0 ? null : store.claim(ReservedQueues.QUARANTINE, id);
        if (claim == null) {
            throw new WaybillException(ErrorCode.NO_SUCH_DESTINATION, "The quarantine has no record " + id);
        }
        Settlement.one(store, claim, batch -> {
            String origin = Held.decode(claim.payload()).origin();
            outcome.accept(batch, claim);
            audit.add(batch, new AuditEvent(by, action, origin, true, "record " + id));
        });
    }
}
