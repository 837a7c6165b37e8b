package dev.waybill.store.file;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.io.File;
import java.nio.file.Path;

/** Refuses sends while the disk is nearly full, so that consumers still have room to drain it. */
final class DiskReserve {
    private static final long MAX_RESERVE_BYTES = 256 << 20;

    private final File folder;
    private final long reserveBytes;

    /** What may be written before the disk is asked again. Others use the disk too, so it is kept small. */
    private long allowanceBytes;

    DiskReserve(Path folder, long reserveBytes) {
        this.folder = folder.toFile();
        this.reserveBytes = reserveBytes;
    }

    static long defaultBytes(Path folder) {
        return Math.min(MAX_RESERVE_BYTES, folder.toFile().getTotalSpace() / 2);
    }

    void take(long bytes) {
        if (bytes > allowanceBytes) {
            long freeBytes = folder.getUsableSpace();
            // A payload is on disk twice for a time: in the log and in a table.
            if (freeBytes - 2 * bytes < reserveBytes) {
                throw new WaybillException(
                        ErrorCode.FULL,
                        ("The disk of %s is full: %d bytes are free, and %d are kept so that consumers can go on. "
                                        + "Sending resumes when there is room.")
                                .formatted(folder, freeBytes, reserveBytes));
            }
            allowanceBytes = bytes + Math.min(reserveBytes / 64, (freeBytes - reserveBytes) / 2 - bytes);
        }
        allowanceBytes -= bytes;
    }
}
