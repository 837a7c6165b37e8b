package dev.waybill.api.admin;

import java.util.List;

/**
 * What a check of the audit trail, or of an export, found.
 *
 * @param records how many were read
 * @param firstSequence that of the oldest record, or 0 if there is none
 * @param signedThrough the last record that a valid checkpoint covers
 * @param problems in the trail's order, and at most {@value #MAX_PROBLEMS}
 * @param notes what the reader should know though it is no fault, such as who signed
 */
public record AuditVerification(
        long records,
        long firstSequence,
        long lastSequence,
        long signedThrough,
        List<Problem> problems,
        List<String> notes) {

    public static final int MAX_PROBLEMS = 100;

    public enum Kind {
        EDITED,
        REMOVED,
        REORDERED,
        /** The trail ends before a checkpoint says that it does. */
        CUT_OFF,
        /** A checkpoint is forged, or belongs to another trail. */
        BAD_CHECKPOINT
    }

    /**
     * One fault.
     *
     * @param sequence the first record that is in doubt
     * @param message a sentence that names the place and the fault
     */
    public record Problem(Kind kind, long sequence, String message) {}

    public AuditVerification {
        problems = List.copyOf(problems);
        notes = List.copyOf(notes);
    }

    public boolean intact() {
        return problems.isEmpty();
    }
}
