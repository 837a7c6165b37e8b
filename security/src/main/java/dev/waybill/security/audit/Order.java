package dev.waybill.security.audit;

import dev.waybill.api.admin.AuditVerification.Kind;
import java.util.Map;
import java.util.TreeMap;

/** Follows the sequence numbers. A record that is passed over is missing, unless it turns up later. */
final class Order {
    private static final int MAX_GAPS = 10_000;

    private final Findings findings;

    /** First to last. */
    private final TreeMap<Long, Long> gaps = new TreeMap<>();

    private long highest;
    private long spoiled;
    private long lateFirst;
    private long lateLast = -1;
    private boolean lateAreRepeats;

    Order(long first, Findings findings) {
        this.highest = first - 1;
        this.findings = findings;
    }

    /** The record that should come next. */
    long expected() {
        return highest + spoiled + 1;
    }

    /** A line that was reported already stands where a record may belong, so that record is not missing as well. */
    void spoiled() {
        spoiled++;
    }

    /** Returns false for a record that comes after a later one. */
    boolean accept(long sequence) {
        if (sequence <= highest) {
            late(sequence);
            return false;
        }
        reportLate();
        if (sequence > expected()) {
            addGap(expected(), sequence - 1);
        }
        highest = sequence;
        spoiled = 0;
        return true;
    }

    void finish() {
        reportLate();
        gaps.forEach(this::reportMissing);
    }

    private void late(long sequence) {
        Map.Entry<Long, Long> gap = gaps.floorEntry(sequence);
        boolean repeat = gap == null || gap.getValue() < sequence;
        if (gap != null && !repeat) {
            long first = gap.getKey();
            long last = gap.getValue();
            gaps.remove(first);
            addGap(first, sequence - 1);
            addGap(sequence + 1, last);
        }
        if (lateLast < 0 || sequence != lateLast + 1 || repeat != lateAreRepeats) {
            reportLate();
            lateFirst = sequence;
            lateAreRepeats = repeat;
        }
        lateLast = sequence;
    }

    private void addGap(long first, long last) {
        if (first <= last && gaps.size() < MAX_GAPS) {
            gaps.put(first, last);
        } else if (first <= last) {
            reportMissing(first, last);
        }
    }

    private void reportMissing(long first, long last) {
        findings.problem(Kind.REMOVED, first, Findings.recordsAre(first, last) + " missing.");
    }

    private void reportLate() {
        if (lateLast >= 0) {
            findings.problem(
                    Kind.REORDERED,
                    lateFirst,
                    "%s %s, after record %d."
                            .formatted(
                                    Findings.recordsAre(lateFirst, lateLast),
                                    lateAreRepeats ? "repeated or inserted" : "out of order",
                                    highest));
            lateLast = -1;
        }
    }
}
