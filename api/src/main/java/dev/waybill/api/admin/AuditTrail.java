package dev.waybill.api.admin;

import java.io.IOException;
import java.io.OutputStream;
import java.util.List;

/** The record of who did what. Every method needs the right {@code read-audit}, and sees all that was committed before it. */
public interface AuditTrail {
    /** Finds records, newest first. One call reads a bounded part of the trail, so even an empty page can have a next. */
    AuditPage search(AuditQuery query);

    /**
     * Writes records and signed checkpoints as JSON Lines, oldest first, in a form that can be verified with no server.
     * The export is itself recorded. If this fails it has written nothing, or a part that does not verify.
     *
     * @param fromSequence the first record wanted, or 0 for all that are kept
     */
    void export(long fromSequence, OutputStream out) throws IOException;

    /** Signs the trail as it is now. Kept somewhere else, the result proves later that nothing up to here has changed. */
    AuditCheckpoint checkpoint();

    /**
     * Checks the whole stored trail, also against the checkpoint in the keys folder.
     *
     * @param savedCheckpoints the {@link AuditCheckpoint#json} of earlier checkpoints, one or more lines in each text
     */
    AuditVerification verify(List<String> savedCheckpoints);
}
