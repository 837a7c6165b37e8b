package dev.waybill.store.file;

import java.util.ArrayList;
import java.util.List;

/** Payloads of a backlog that lie close together on disk. One scan reads them in a third of the time that look-ups take. */
final class ReadAhead {
    private static final int MAX_BYTES = 512 << 10;

    /** Other queues' payloads may lie between, or be deleted there, and the scan must step over each. */
    private static final int MAX_ID_GAP = 16;

    private final Lane lane;
    private final List<Slot> slots = new ArrayList<>();
    private final List<byte[]> payloads = new ArrayList<>();
    private long bytes;
    private long lastId;

    ReadAhead(Lane lane) {
        this.lane = lane;
    }

    /** Returns false for one that does not continue the run. */
    boolean add(Slot slot) {
        long id = slot.content.payloadId();
        if (!Payloads.isOnePiece(slot.content)
                || bytes >= MAX_BYTES
                || (!slots.isEmpty() && (id <= lastId || id - lastId > MAX_ID_GAP))) {
            return false;
        }
        bytes += slot.content.sizeBytes();
        lastId = id;
        return slots.add(slot);
    }

    /** Needs no lock. It gives up at a payload that has gone, or after twice the bytes. Returns whether it found any. */
    boolean read(Database database) {
        if (slots.size() > 1) {
            long[] bytesLeft = {2 * bytes};
            database.scan(Keys.PAYLOAD.of(wantedId()), Keys.PAYLOAD.of(lastId + 1), (key, value) -> {
                bytesLeft[0] -= value.length;
                long id = Keys.number(key, 0);
                if (id == wantedId()) {
                    payloads.add(value);
                }
                return payloads.size() < slots.size() && id < wantedId() && bytesLeft[0] >= 0;
            });
        }
        return !payloads.isEmpty();
    }

    /** The caller holds the store's lock. */
    void handOver() {
        for (int i = 0; i < payloads.size(); i++) {
            lane.keep(slots.get(i), payloads.get(i));
        }
    }

    private long wantedId() {
        return slots.get(payloads.size()).content.payloadId();
    }
}
