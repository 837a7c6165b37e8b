package dev.waybill.store.file;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.store.Space;
import java.io.File;
import java.nio.file.Path;

/** Refuses sends while the disk is nearly full, so that consumers still have room to drain it. */
final class DiskReserve {
    /** Logs, recycled logs and flushes, each about a write buffer in size. */
    private static final int WORKING_BUFFERS = 12;

    private final File folder;
    private final Database database;
    private final Ballast ballast;
    private final long workingBytes;

    /** What may be written before the disk is asked again. Others use the disk too, so it is kept small. */
    private long allowanceBytes;

    private volatile boolean isShort;

    DiskReserve(Path folder, Database database, long workingBytes) {
        this.folder = folder.toFile();
        this.database = database;
        ballast = database.ballast();
        this.workingBytes = workingBytes;
    }

    static long defaultWorkingBytes(Path folder) {
        return WORKING_BUFFERS * RocksOptions.writeBufferBytes(folder);
    }

    /** Called often, under the store's lock. Another program may have filled the disk since the last send. */
    void review() {
        isShort = freeBytes() < reserveBytes();
        allowanceBytes = isShort ? 0 : allowanceBytes;
    }

    boolean isShort() {
        return isShort;
    }

    Space space(long quotaBytes) {
        return new Space(folder.getTotalSpace(), freeBytes(), reserveBytes(), quotaBytes);
    }

    /** Asks nothing of the database. */
    Space spaceWhileExhausted() {
        return new Space(folder.getTotalSpace(), freeBytes(), workingBytes, 0);
    }

    void take(long bytes, boolean consuming) {
        if (!tryTake(bytes, consuming)) {
            throw new WaybillException(
                    ErrorCode.FULL,
                    ("The disk of %s is full: %d bytes are free, and %d are kept so that consumers can go on. "
                                    + "Sending resumes when there is room.")
                            .formatted(folder, freeBytes(), reserveBytes()));
        }
    }

    /** A consumer that also sends may use half of the working room, since it frees about as much as it takes. */
    boolean tryTake(long bytes, boolean consuming) {
        if (bytes > allowanceBytes) {
            // For a time a payload is in the log, in a table, and in that table's successor.
            long roomBytes = (freeBytes() - reserveBytes()) / 3;
            isShort = bytes > roomBytes;
            if (bytes > roomBytes + (consuming ? workingBytes / 2 / 3 : 0)) {
                return false;
            }
            allowanceBytes = isShort ? bytes : Math.min(roomBytes, bytes + workingBytes / 64);
        }
        allowanceBytes -= bytes;
        return true;
    }

    /** The ballast is a part of the reserve. */
    private long freeBytes() {
        return folder.getUsableSpace() + ballast.heldBytes();
    }

    /** Space comes back only through a compaction, which writes its output before it deletes its input. */
    private long reserveBytes() {
        return workingBytes + Math.min(database.tableBytes(), 2 * RocksOptions.MAX_COMPACTION_BYTES);
    }
}
