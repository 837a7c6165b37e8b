package dev.waybill.h2;

import org.h2.mvstore.MVStore;

/**
 * Keeps a file near the size of its rows.
 *
 * <p>Each commit is a chunk, whose space comes free only when none of its pages is in use. H2 moves the last pages out of
 * old chunks on the thread that delays commits, so without that delay the file would grow by about 40 KB for each new row.
 */
final class Compaction {
    private static final int COMMITS_BETWEEN = 64;
    private static final int LEAST_PERCENT_IN_USE = 50;
    private static final int MOST_BYTES_MOVED = 1 << 20;

    private Compaction() {}

    /** Nothing else may be in H2 meanwhile, and the caller syncs. */
    static void runIfDue(MVStore file, long versionBeforeWrite) {
        boolean due = file.getCurrentVersion() / COMMITS_BETWEEN != versionBeforeWrite / COMMITS_BETWEEN;
        if (due && file.compact(LEAST_PERCENT_IN_USE, MOST_BYTES_MOVED)) {
            file.commit();
        }
    }
}
