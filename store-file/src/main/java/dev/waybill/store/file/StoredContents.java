package dev.waybill.store.file;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Contents;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.engine.store.PreparedBranch;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Reads a stopped store's entries, keys and branches whole, one at a time. */
record StoredContents(Database database, Payloads payloads) {
    void copyTo(Contents.Sink sink, List<PreparedBranch> branches) {
        for (Keys kind : List.of(Keys.READY, Keys.WAITING)) {
            database.forEach(kind, (key, value) -> sink.entry(whole(Slot.decode(key, value))));
        }
        // A branch may hold a key that had lapsed, and was not yet deleted.
        Set<OpaqueKey> held = new HashSet<>();
        for (PreparedBranch branch : branches) {
            Contents.WholeBranch whole = whole(branch);
            held.addAll(whole.keys().keySet());
            sink.branch(whole);
        }
        database.forEach(Keys.UNIQUE, (name, until) -> {
            var key = new OpaqueKey(Keys.number(name, 0), Keys.number(name, 1));
            if (!held.contains(key)) {
                sink.key(key, new Decoder(until).getLong());
            }
        });
    }

    private Contents.WholeEntry whole(Slot slot) {
        Entry entry = slot.entry;
        boolean ready = entry.state() == Entry.State.READY;
        return new Contents.WholeEntry(
                ready ? entry.withDueAt(0) : entry,
                ready && entry.deliveries() == 0 ? slot.firstDueAt : 0,
                payload(slot.content),
                slot.content.shared() ? slot.content.payloadId() : 0,
                slot.noteBytes == 0 ? null : database.get(Keys.NOTE.of(entry.queue(), entry.id())));
    }

    private Contents.WholeBranch whole(PreparedBranch branch) {
        StoredBranch stored = StoredBranch.decode(requireNonNull(database.get(Keys.BRANCH.of(branch.id()))));
        Map<OpaqueKey, Long> keys = UniqueKeys.decode(database.get(Keys.BRANCH_KEYS.of(branch.id())));
        return new Contents.WholeBranch(
                branch,
                stored.puts().stream()
                        .map(put -> new Batch.Put(
                                payload(put.content()), put.content().envelope(), put.queues(), false))
                        .toList(),
                stored.removes().stream()
                        .map(remove -> new Contents.Removal(remove.queue(), remove.id()))
                        .toList(),
                keys);
    }

    private byte[] payload(Content content) {
        byte[] payload = payloads.read(content);
        if (payload == null || payload.length != content.sizeBytes()) {
            throw new WaybillException(
                    ErrorCode.STORE_DAMAGED,
                    "A message lacks its payload, or a part of it. To see which, run: waybill inspect");
        }
        return payload;
    }
}
