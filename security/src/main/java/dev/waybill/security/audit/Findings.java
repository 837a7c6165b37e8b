package dev.waybill.security.audit;

import dev.waybill.api.admin.AuditVerification;
import dev.waybill.api.admin.AuditVerification.Kind;
import dev.waybill.api.admin.AuditVerification.Problem;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** What a verification has found so far, in bounded memory. */
final class Findings {
    private static final int MAX_NOTES = 100;

    private final List<Problem> problems = new ArrayList<>();
    private final Set<String> notes = new LinkedHashSet<>();
    private long count;

    void problem(Kind kind, long sequence, String message) {
        count++;
        problems.add(new Problem(kind, sequence, message));
        problems.sort(Comparator.comparingLong(Problem::sequence));
        if (problems.size() > AuditVerification.MAX_PROBLEMS) {
            problems.remove(AuditVerification.MAX_PROBLEMS);
        }
    }

    void note(String note) {
        if (notes.size() < MAX_NOTES) {
            notes.add(note);
        }
    }

    long count() {
        return count;
    }

    List<Problem> problems() {
        return problems;
    }

    List<String> notes() {
        List<String> all = new ArrayList<>(notes);
        if (count > problems.size()) {
            all.add("Only the first %d of %d problems are listed.".formatted(problems.size(), count));
        }
        return all;
    }

    /** The subject of a sentence, with its verb. */
    static String recordsAre(long first, long last) {
        return first == last ? "Record " + first + " is" : "Records " + first + " to " + last + " are";
    }
}
