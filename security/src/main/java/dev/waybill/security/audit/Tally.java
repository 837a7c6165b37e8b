package dev.waybill.security.audit;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * Turns any number of events into a bounded number of records, and loses no count. The first of its kind is recorded at
 * once, and its repeats as one record a minute. Each record spends an allowance; without one, events join a summary.
 * Thread-safe.
 */
public final class Tally {
    public static final long INTERVAL_MILLIS = 60_000;

    private static final int BURST = 1000;
    private static final int REFUSALS_PER_INTERVAL = 5;
    private static final int SUCCESSES_PER_INTERVAL = 500;
    private static final int NAMES_IN_SUMMARY = 8;
    private static final String VARIOUS = "*";

    // Apart, so that strangers who fail to sign in cannot crowd out what users do.
    private final Lane failedSignIns = new Lane(REFUSALS_PER_INTERVAL);
    private final Lane refusals = new Lane(REFUSALS_PER_INTERVAL);
    private final Lane successes = new Lane(SUCCESSES_PER_INTERVAL);

    private List<Fact> ready = new ArrayList<>();
    private long intervalStart;

    private record Kind(String principal, String origin, String action, String target, String detail) {}

    public Tally(long now) {
        intervalStart = now;
    }

    public void count(AuditEvent event, long now) {
        Fact fact = Fact.brief(event, now);
        Lane lane = fact.allowed() ? successes : fact.action().startsWith(Actions.SIGN_IN) ? failedSignIns : refusals;
        synchronized (this) {
            lane.count(fact);
        }
    }

    /** Takes the records that are due. Allowances grow only here, so memory stays bounded if nobody calls. */
    public synchronized List<Fact> takeDue(long now) {
        return take(now, Math.abs(now - intervalStart) >= INTERVAL_MILLIS);
    }

    public synchronized List<Fact> takeAll(long now) {
        return take(now, true);
    }

    private List<Fact> take(long now, boolean endInterval) {
        if (endInterval) {
            intervalStart = now;
            List.of(failedSignIns, refusals, successes).forEach(Lane::endInterval);
        }
        List<Fact> taken = ready;
        ready = new ArrayList<>();
        return taken;
    }

    /** Keeps the earlier time, and what the two have in common. */
    private static Fact merge(@Nullable Fact sum, Fact more) {
        return sum == null
                ? more
                : new Fact(
                        Math.min(sum.timeMillis(), more.timeMillis()),
                        common(sum.principal(), more.principal()),
                        common(sum.origin(), more.origin()),
                        common(sum.action(), more.action()),
                        common(sum.target(), more.target()),
                        sum.allowed(),
                        common(sum.requestId(), more.requestId()),
                        sum.detail(),
                        sum.count() + more.count());
    }

    private static String common(String one, String other) {
        return one.equals(other) ? one : VARIOUS;
    }

    private final class Lane {
        private final int perInterval;

        /** The kinds that have a record, each with its repeats since. */
        private final Map<Kind, @Nullable Fact> repeats = new LinkedHashMap<>();

        private final Map<String, Long> summarisedNames = new LinkedHashMap<>();
        private @Nullable Fact summary;
        private int allowance = BURST;

        Lane(int perInterval) {
            this.perInterval = perInterval;
        }

        void count(Fact fact) {
            var kind = new Kind(fact.principal(), fact.origin(), fact.action(), fact.target(), fact.detail());
            if (repeats.containsKey(kind)) {
                repeats.put(kind, merge(repeats.get(kind), fact));
            } else if (record(fact)) {
                repeats.put(kind, null);
            }
        }

        void endInterval() {
            for (Iterator<Map.Entry<Kind, @Nullable Fact>> kinds =
                            repeats.entrySet().iterator();
                    kinds.hasNext(); ) {
                Map.Entry<Kind, @Nullable Fact> kind = kinds.next();
                Fact counted = kind.setValue(null);
                if (counted == null || !record(counted)) {
                    kinds.remove();
                }
            }
            if (summary != null) {
                ready.add(described(summary));
                summary = null;
                summarisedNames.clear();
            }
            allowance = Math.min(BURST, allowance + perInterval);
        }

        private boolean record(Fact fact) {
            if (allowance > 0) {
                allowance--;
                ready.add(fact);
                return true;
            }
            summary = merge(summary, fact);
            if (summarisedNames.size() < NAMES_IN_SUMMARY || summarisedNames.containsKey(fact.principal())) {
                summarisedNames.merge(fact.principal(), fact.count(), Long::sum);
            }
            return false;
        }

        private Fact described(Fact sum) {
            String names = summarisedNames.entrySet().stream()
                    .map(name -> name.getKey() + " (" + name.getValue() + ")")
                    .collect(Collectors.joining(", ", "Too many to record one by one. Among them: ", ""));
            return new Fact(
                    sum.timeMillis(),
                    sum.principal(),
                    sum.origin(),
                    sum.action(),
                    sum.target(),
                    sum.allowed(),
                    sum.requestId(),
                    Texts.clean(names, Fact.BRIEF_BYTES),
                    sum.count());
        }
    }
}
