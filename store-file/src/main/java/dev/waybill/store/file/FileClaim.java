package dev.waybill.store.file;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Entry;
import org.jspecify.annotations.Nullable;

/** A claim is its own fencing token: it holds for as long as its slot points back at it. */
final class FileClaim implements Claim {
    final Slot slot;

    /** While true, only the prepared branch may settle it. */
    boolean prepared;

    private final Entry entry;
    private final Payloads payloads;

    /** Given once, since a transaction may hold many claims and must not hold all their payloads. */
    private byte @Nullable [] atHand;

    FileClaim(Slot slot, Payloads payloads) {
        this.slot = slot;
        this.entry = slot.entry;
        this.payloads = payloads;
        atHand = slot.payload;
        slot.payload = null;
    }

    boolean mustReadDisk() {
        return atHand == null && slot.isOnDisk();
    }

    /** False too for a claim from before the store was reopened. */
    boolean isCurrentIn(Payloads storesPayloads) {
        return slot.claim == this && !prepared && payloads == storesPayloads;
    }

    @Override
    public Entry entry() {
        return entry;
    }

    @Override
    public byte[] payload() {
        byte[] payload = atHand;
        atHand = null;
        if (payload == null) {
            payload = payloads.read(slot.content);
        }
        if (payload == null) {
            throw new WaybillException(
                    ErrorCode.STORE_DAMAGED,
                    "Entry %d of queue %d has no payload".formatted(entry.id(), entry.queue()));
        }
        return payload;
    }
}
