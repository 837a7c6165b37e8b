package dev.waybill.store.file;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.log.Warnings;
import java.io.File;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.ThreadLocalRandom;
import java.util.function.LongSupplier;

/**
 * Room that no other program can take. While the disk is filling up a file holds it, and gives it back once the disk is full, so that
 * consumers can still drain. If that is taken too, nothing is committed until there is room.
 */
final class Ballast {
    private static final String FILE = "BALLAST";

    // In write buffers.
    private static final int SIZE = 8;
    private static final int FLOOR = 2;
    private static final int KEPT_ABOVE = 14;

    /** Not less on a small disk, which another program could fill between two looks. */
    static final long KEPT_BELOW_BYTES = 1536L << 20;

    private final Warnings warnings = new Warnings(Ballast.class);
    private final Path folder;
    private final File file;
    private final long bufferBytes;
    private final LongSupplier freeBytes;
    private volatile boolean held;
    private volatile boolean exhausted;

    Ballast(Path folder) throws IOException {
        this(folder, RocksOptions.writeBufferBytes(folder), folder.toFile()::getUsableSpace);
    }

    /** Opening a store needs room too, so it begins by giving back what a killed process held. */
    Ballast(Path folder, long bufferBytes, LongSupplier freeBytes) throws IOException {
        this.folder = folder;
        this.bufferBytes = bufferBytes;
        this.freeBytes = freeBytes;
        file = folder.resolve(FILE).toFile();
        Files.deleteIfExists(file.toPath());
    }

    long heldBytes() {
        return held ? SIZE * bufferBytes : 0;
    }

    /** Called often. Returns whether there is room to write. */
    synchronized boolean tend() {
        long free = freeBytes.getAsLong();
        long buffers = free / bufferBytes;
        // Not at the first look: a program that is still filling the disk would take this too, instead of failing.
        if (held && exhausted && buffers < FLOOR) {
            release();
            warnings.warn(
                    "The disk of " + folder + " is full. Sends are refused, and consumers go on. Free some space");
        } else if (held && free >= KEPT_BELOW_BYTES) {
            release();
        } else if (!held && buffers >= KEPT_ABOVE && free < KEPT_BELOW_BYTES) {
            take();
        }
        exhausted = freeBytes.getAsLong() < FLOOR * bufferBytes;
        return !exhausted;
    }

    /** A compaction writes before it deletes, and must leave room for the log. */
    boolean hasRoomToRewrite(long bytes) {
        return freeBytes.getAsLong() > Math.min(bytes, 2 * RocksOptions.MAX_COMPACTION_BYTES) + FLOOR * bufferBytes;
    }

    /** A commit that has begun cannot be refused, and would wait for room. */
    void requireRoomToWrite() {
        if (exhausted && !tend()) {
            throw new WaybillException(
                    ErrorCode.FULL,
                    ("The disk of %s is full: %d bytes are free, and even receiving needs %d. Free some space, and it goes on"
                                    + " with no restart.")
                            .formatted(folder, freeBytes.getAsLong(), FLOOR * bufferBytes));
        }
    }

    synchronized void release() {
        held = !file.delete() && file.exists();
    }

    private void take() {
        // Zeros would take no room on a file system that compresses.
        byte[] noise = new byte[(int) Math.min(bufferBytes, 1 << 20)];
        ThreadLocalRandom.current().nextBytes(noise);
        try (var out = new FileOutputStream(file)) {
            for (long left = SIZE * bufferBytes; left > 0; left -= noise.length) {
                out.write(noise, 0, (int) Math.min(left, noise.length));
            }
            held = true;
        } catch (IOException filledMeanwhile) {
            release();
        }
    }
}
