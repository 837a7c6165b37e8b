package dev.waybill.store.file;

import dev.waybill.api.WaybillException;
import dev.waybill.log.Warnings;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Gives disk space back. RocksDB compacts only as writes press it, so a drained backlog would stay on disk. */
final class Reclaimer implements AutoCloseable {
    private static final Warnings WARNINGS = new Warnings(Reclaimer.class);

    private final Database database;
    private final long slackBytes;
    private @Nullable Thread compaction;
    private volatile long compactedAtSequence = -1;
    private volatile boolean closed;

    Reclaimer(Database database, long slackBytes) {
        this.slackBytes = slackBytes;
        this.database = database;
    }

    /**
     * Compacts in the background once most of the tables are garbage, so that each byte rewritten frees at least one;
     * or for any garbage, if the disk is short of room.
     */
    synchronized void consider(long liveBytes, long lastWrite, boolean shortOfRoom) {
        if (!closed && database.ballast().hasRoomToRewrite(database.tableBytes())) {
            database.handle().resumeCompactions();
        }
        if (closed || lastWrite == compactedAtSequence || (compaction != null && compaction.isAlive())) {
            return;
        }
        if (database.tableBytes() > (shortOfRoom ? 1 : 2) * liveBytes + slackBytes
                && database.ballast().hasRoomToRewrite(liveBytes)) {
            compactedAtSequence = lastWrite;
            compaction = new Thread(this::compact, "waybill-compaction");
            compaction.setDaemon(true);
            compaction.start();
        }
    }

    private void compact() {
        try {
            database.compact();
        } catch (WaybillException e) {
            // A drained store has no further write to prompt another try.
            compactedAtSequence = -1;
            if (!closed) {
                WARNINGS.warn(
                        "The space of consumed messages could not be given back. Check that the store's disk is writable, and free some of it: a compaction needs room",
                        e);
            }
        }
    }

    /** Closes the database, which ends a compaction, and waits for its thread. */
    @Override
    public synchronized void close() throws IOException {
        closed = true;
        database.close();
        if (compaction != null) {
            try {
                compaction.join();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }
}
