package dev.waybill.store.file;

/** Bounds the heap that the heads of all lanes take together. Callers hold the store's lock. */
final class HeadMemory {
    /** About what a slot's own objects take. */
    private static final int SLOT_BYTES = 256;

    private static final int USUAL_SLOTS = 512;
    private static final int FEWEST_SLOTS = 4;

    private final long limitBytes;
    private long usedBytes;

    HeadMemory(long limitBytes) {
        this.limitBytes = limitBytes;
    }

    static long defaultLimitBytes() {
        return Math.min(Runtime.getRuntime().maxMemory() / 8, 64 << 20);
    }

    static int cost(Slot slot) {
        return SLOT_BYTES + (slot.payload == null ? 0 : slot.payload.length);
    }

    void add(long bytes) {
        usedBytes += bytes;
    }

    /** Whether a lane that takes this much may keep one more new entry with its payload. That is for half of the memory. */
    boolean hasRoomForPayloads(long laneBytes) {
        return usedBytes < limitBytes / 2 && laneBytes < limitBytes / 4;
    }

    /** How many entries a lane may keep without their payloads. */
    int slotsOfALane() {
        return usedBytes < limitBytes ? USUAL_SLOTS : FEWEST_SLOTS;
    }

    boolean isInDemand() {
        return usedBytes >= limitBytes / 4;
    }
}
