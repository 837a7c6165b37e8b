package dev.waybill.store.file;

import static java.util.Objects.requireNonNull;

import dev.waybill.engine.store.Census;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Envelope;
import dev.waybill.engine.store.Scan;
import dev.waybill.engine.store.Store;
import dev.waybill.engine.store.Usage;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An entry's life, from put to removal, kept the same in memory and on disk. Callers hold the store's lock. */
final class Entries {
    /** About what an entry's key, record and indexes take on disk. */
    static final int ENTRY_OVERHEAD_BYTES = 100;

    private final Map<Long, QueueHead> heads = new HashMap<>();
    private final Database database;
    private final Totals totals;
    private final Payloads payloads;
    private final ExpressMemory expressMemory;
    private final HeadMemory headMemory;
    private final Quotas quotas;
    private final Notes notes;
    private final Groups groups;
    private final Correlations correlations;
    private final Deadlines dueTimes;
    private final Deadlines expiries;
    private Store.Listener listener = entry -> {};

    Entries(
            Database database,
            Totals totals,
            Payloads payloads,
            ExpressMemory expressMemory,
            HeadMemory headMemory,
            Quotas quotas,
            Notes notes) {
        this.headMemory = headMemory;
        this.quotas = quotas;
        this.notes = notes;
        this.database = database;
        this.totals = totals;
        this.payloads = payloads;
        this.expressMemory = expressMemory;
        groups = new Groups(database);
        correlations = new Correlations(database);
        dueTimes = new Deadlines(database, Keys.DUE);
        expiries = new Deadlines(database, Keys.EXPIRY);
        database.forEach(Keys.DEPTH, (key, value) -> {
            QueueHead head = QueueHead.decode(database, headMemory, key, value);
            heads.put(Keys.number(key, 0), head);
            quotas.add(Keys.number(key, 0), head.usage(0).bytes());
        });
    }

    void setListener(Store.Listener newListener) {
        listener = newListener;
    }

    QueueHead head(long queue) {
        QueueHead head = heads.get(queue);
        if (head == null) {
            head = new QueueHead(database, headMemory, queue, totals.peekSequence());
            heads.put(queue, head);
        }
        return head;
    }

    long depth(long queue) {
        QueueHead head = heads.get(queue);
        return head == null ? 0 : head.depth();
    }

    Usage usage(long queue) {
        return head(queue).usage(quotas.besidesItsOwn(queue));
    }

    Census census(long queue) {
        return head(queue).census(quotas.entriesChargedTo(queue));
    }

    /** An empty queue needs no memory, and temporary ones come and go without end. */
    void freeMemory() {
        heads.values().removeIf(head -> head.depth() == 0);
        if (headMemory.isInDemand()) {
            heads.values().forEach(QueueHead::emptyIdleLanes);
        }
    }

    List<Entry> scan(Scan scan, int limit) {
        QueueHead head = head(scan.queue());
        long fromId = Ids.firstIn(scan);
        long endId = Ids.firstPast(scan);
        if (scan.correlation() == null) {
            return head.scan(fromId, endId, limit);
        }
        return correlations.ids(scan.queue(), scan.correlation(), fromId, endId, limit, head::isAccepted).stream()
                .map(id -> requireNonNull(head.find(id)).entry)
                .toList();
    }

    Set<Long> occupiedQueues() {
        return heads.keySet().stream().filter(queue -> head(queue).depth() > 0).collect(Collectors.toSet());
    }

    /** The payload is given if it is at hand. */
    void put(Changes changes, Content content, byte @Nullable [] payload, long queue, long now) {
        Envelope envelope = content.envelope();
        long id = Ids.of(envelope.priority(), totals.nextSequence());
        boolean blocked = envelope.group() != null && groups.join(changes, queue, id, envelope.group());
        Entry.State state = blocked ? Entry.State.BLOCKED : unblockedState(envelope);
        var slot = new Slot(new Entry(queue, id, envelope, state, 0, 0, content.sizeBytes(), now), content);
        slot.accepted = false;
        slot.payload = slot.isOnDisk() && Payloads.isOnePiece(content) ? payload : null;
        hideUntilDurable(changes, slot);
        record(changes, slot);
        if (envelope.expiresAt() != 0) {
            expiries.add(changes, slot, envelope.expiresAt());
        }
        if (envelope.correlation() != null) {
            correlations.add(changes, slot, envelope.correlation());
        }
        count(changes, slot, 1);
    }

    /** Removes a claimed entry. In one write, all removals come before any put. */
    void remove(Changes changes, Slot slot) {
        Entry entry = slot.entry;
        erase(changes, slot);
        if (entry.envelope().expiresAt() != 0) {
            expiries.remove(changes, slot, entry.envelope().expiresAt());
        }
        if (entry.envelope().correlation() != null) {
            correlations.remove(changes, slot, entry.envelope().correlation());
        }
        if (slot.isOnDisk()) {
            payloads.release(changes, slot.content);
        }
        notes.delete(changes, slot);
        count(changes, slot, -1);
        slot.claim = null;
        slot.removed = true;
        head(entry.queue()).forget(slot);
        if (entry.envelope().group() != null) {
            groups.leave(changes, entry, entry.envelope().group()).ifPresent(id -> unblock(changes, entry.queue(), id));
        }
    }

    @Nullable
    FileClaim claim(@Nullable Slot slot) {
        if (slot == null || slot.isHeld()) {
            return null;
        }
        head(slot.entry.queue()).hold(slot);
        var claim = new FileClaim(slot, payloads);
        slot.claim = claim;
        return claim;
    }

    List<Claim> claimExpired(long now, int limit) {
        List<Claim> claims = new ArrayList<>();
        List<Deadlines.Reached> expired;
        do {
            expired = expiries.takeReached(now, limit - claims.size());
            for (Deadlines.Reached entry : expired) {
                FileClaim claim = claim(head(entry.queue()).find(entry.id()));
                if (claim != null) {
                    claims.add(claim);
                }
            }
        } while (!expired.isEmpty() && claims.size() < limit);
        return claims;
    }

    /** Replaces a held slot's entry, and files it under its new state. */
    void update(Changes changes, Slot slot, Entry next) {
        QueueHead head = head(next.queue());
        boolean changesKind = next.state() != slot.entry.state() || next.isScheduled() != slot.entry.isScheduled();
        erase(changes, slot);
        if (changesKind) {
            head.count(changes, slot, -1);
        }
        slot.entry = next;
        if (changesKind) {
            head.count(changes, slot, 1);
        }
        record(changes, slot);
    }

    /** Readies delayed entries whose time has come, and returns them, held, for {@link #letGoIfFree}. */
    List<Slot> readyDue(Changes changes, long now, int limit) {
        List<Slot> slots = new ArrayList<>();
        for (Deadlines.Reached due : dueTimes.takeReached(now, limit)) {
            Slot slot = requireNonNull(head(due.queue()).find(due.id()));
            head(due.queue()).hold(slot);
            if (slot.entry.isScheduled()) {
                slot.firstDueAt = slot.entry.envelope().dueAt();
            }
            update(changes, slot, slot.entry.withDueAt(0).withState(Entry.State.READY));
            slots.add(slot);
        }
        return slots;
    }

    /** One of the writes that the slot waited for is durable. */
    void reveal(Slot slot) {
        slot.unsyncedWrites--;
        if (!slot.accepted) {
            slot.accepted = true;
            listener.onAdded(slot.entry);
        }
        letGoIfFree(slot);
    }

    void letGoIfFree(Slot slot) {
        if (slot.isHeld() || slot.removed) {
            return;
        }
        Entry entry = slot.entry;
        head(entry.queue()).letGo(slot);
        if (entry.envelope().expiresAt() != 0) {
            // Its expiry may have been passed over while it was held.
            expiries.revisit(slot, entry.envelope().expiresAt());
        }
        listener.onEntry(entry);
    }

    /** If the next of a group went out before the removal was durable, a power cut could swap the two. */
    private void unblock(Changes changes, long queue, long id) {
        Slot next = requireNonNull(head(queue).find(id));
        hideUntilDurable(changes, next);
        update(changes, next, next.entry.withState(unblockedState(next.entry.envelope())));
    }

    private void hideUntilDurable(Changes changes, Slot slot) {
        head(slot.entry.queue()).hold(slot);
        slot.unsyncedWrites++;
        changes.hideUntilDurable(slot);
    }

    private void record(Changes changes, Slot slot) {
        if (slot.isOnDisk()) {
            slot.writeTo(changes);
        }
        if (slot.entry.state() == Entry.State.DELAYED) {
            dueTimes.add(changes, slot, slot.entry.envelope().dueAt());
        }
    }

    private void erase(Changes changes, Slot slot) {
        if (slot.isOnDisk()) {
            changes.delete(slot.key());
        }
        if (slot.entry.state() == Entry.State.DELAYED) {
            dueTimes.remove(changes, slot, slot.entry.envelope().dueAt());
        }
    }

    private void count(Changes changes, Slot slot, int difference) {
        head(slot.entry.queue()).count(changes, slot, difference);
        quotas.count(changes, slot.entry, difference);
        if (slot.isOnDisk()) {
            totals.addLiveBytes((long) difference * ENTRY_OVERHEAD_BYTES);
        } else {
            expressMemory.count(slot.content, difference);
        }
    }

    private static Entry.State unblockedState(Envelope envelope) {
        return envelope.dueAt() == 0 ? Entry.State.READY : Entry.State.DELAYED;
    }
}
