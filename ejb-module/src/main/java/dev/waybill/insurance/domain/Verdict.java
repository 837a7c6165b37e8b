package dev.waybill.insurance.domain;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What came of one order at one host.
 *
 * @param plans the plans on offer, if the order was refused because of the member's plan
 * @param holds what the host held afterwards, if it said
 */
public record Verdict(
        Outcome outcome,
        String reason,
        List<String> plans,
        @Nullable Holding holds) {
    public static final int LONGEST_REASON = 500;
    public static final int MOST_PLANS = 30;

    public enum Outcome {
        APPLIED,
        /** The host's own rules forbid it. */
        REFUSED,
        /** The host already holds this version or a later one. */
        STALE,
        /** The order could not be processed, so the host may or may not have applied it. */
        FAILED
    }

    public Verdict {
        plans = List.copyOf(plans);
    }

    public static Verdict applied(Holding holds) {
        return new Verdict(Outcome.APPLIED, "", List.of(), holds);
    }

    public static Verdict failed(String reason) {
        return new Verdict(Outcome.FAILED, reason, List.of(), null);
    }
}
