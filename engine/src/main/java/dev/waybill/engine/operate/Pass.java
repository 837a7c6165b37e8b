package dev.waybill.engine.operate;

import dev.waybill.api.operate.FoundMessage;
import dev.waybill.api.operate.Sweep;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.delivery.Machinery;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.protection.Payloads;
import dev.waybill.engine.store.ArrivalOrder;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.engine.store.Settlement;
import dev.waybill.security.Principal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** Takes one kind of change through a queue a page at a time, so that a million messages need no more memory than a thousand. */
final class Pass implements Sweep {
    private static final int PAGE = 1000;
    private static final int SMALLEST_PAGE = 100;
    static final String IN_FLIGHT = "a consumer or a transaction has it";
    private static final String BEHIND = "a consumer or a transaction has an older message of its group";

    private final Machinery machinery;
    private final Principal principal;
    private final LiveQueue queue;
    private final Criteria criteria;
    private final Change change;
    private final boolean dryRun;
    private final boolean usesIndex;
    private final long total;

    /** What comes later is left alone, so a message that dies again at once is not replayed twice. */
    private final ArrivalOrder order;

    private final Map<String, Long> skipped = new TreeMap<>();

    /** The groups that a message in flight holds up, which would be out of order if the rest went ahead. */
    private final Set<OpaqueKey> heldGroups = new HashSet<>();

    private long examined;
    private long changed;

    /** What is done to each message. */
    interface Change {
        /** As the audit trail names it. */
        String action();

        /** Whether the message goes on to a queue, where its group's order must hold. */
        boolean keepsOrder();

        /** Throws if the principal may not go on. It runs at each step, so that a revocation takes effect. */
        void check();

        /** Whether the principal may know of the message. Others are not even counted as skipped. */
        boolean sees(StoredMessage stored);

        /** Says why the message must stay, or else gives what goes in the batch beside its removal. */
        Plan plan(Payloads.Opened opened);
    }

    sealed interface Plan {}

    record Skip(String reason) implements Plan {}

    record Go(Consumer<Batch> effects) implements Plan {}

    Pass(Machinery machinery, Principal principal, LiveQueue queue, Criteria criteria, Change change, boolean dryRun) {
        this.machinery = machinery;
        this.principal = principal;
        this.queue = queue;
        this.criteria = criteria;
        this.change = change;
        this.dryRun = dryRun;
        usesIndex = criteria.usesIndex();
        order = new ArrivalOrder(machinery.store(), criteria.scan());
        total = machinery.store().depth(queue.id());
    }

    @Override
    public boolean step(int most) {
        change.check();
        queue.requireNotDeleted();
        List<Entry> chosen = choose(Math.max(1, most));
        if (dryRun) {
            chosen.forEach(this::rehearse);
        } else if (!chosen.isEmpty()) {
            apply(chosen);
        }
        return order.hasNext();
    }

    @Override
    public Progress progress() {
        long seen =
                changed + skipped.values().stream().mapToLong(Long::longValue).sum();
        return new Progress(total, usesIndex ? seen : examined, changed, Map.copyOf(skipped));
    }

    /** It claims nothing, so a message that does not match is never kept from a consumer. */
    private List<Entry> choose(int most) {
        List<Entry> chosen = new ArrayList<>();
        order.refresh();
        int size = Math.min(PAGE, Math.max(SMALLEST_PAGE, most));
        for (int seen = 0; seen < size && chosen.size() < most; seen++) {
            Entry entry = order.next();
            if (entry == null) {
                break;
            }
            examined++;
            if (criteria.takesAll() || (criteria.admits(entry) && matches(entry))) {
                chosen.add(entry);
            }
        }
        return chosen;
    }

    private boolean matches(Entry entry) {
        StoredMessage stored = machinery.payloads().peek(queue, entry);
        return stored != null && criteria.matches(entry, stored);
    }

    private void rehearse(Entry entry) {
        Payloads.Opened opened = machinery.payloads().peekOpened(queue, entry);
        if (opened == null || !change.sees(opened.stored())) {
            return;
        }
        if (Criteria.stateOf(machinery.store(), entry) == FoundMessage.State.IN_FLIGHT) {
            leaveInFlight(entry);
        } else if (plan(entry, opened) instanceof Skip skip) {
            skip(skip.reason());
        } else {
            changed++;
        }
    }

    private void apply(List<Entry> chosen) {
        List<Claim> claims = machinery.store().claimAll(chosen);
        Set<Long> claimed = claims.stream().map(claim -> claim.entry().id()).collect(Collectors.toSet());
        for (Entry entry : chosen) {
            if (!claimed.contains(entry.id()) && isStillSeen(entry, claims)) {
                leaveInFlight(entry);
            }
        }
        Set<Claim> changing = new HashSet<>();
        Settlement.some(
                machinery.store(),
                claims,
                (batch, claim) -> {
                    if (add(batch, claim)) {
                        changing.add(claim);
                    }
                },
                batch -> changed +=
                        batch.removes().stream().filter(changing::contains).count());
    }

    /** A failure gives the claims back. */
    private boolean isStillSeen(Entry entry, List<Claim> claims) {
        try {
            StoredMessage stored = machinery.payloads().peek(queue, entry);
            return stored != null && change.sees(stored);
        } catch (RuntimeException | Error e) {
            Settlement.giveBack(machinery.store(), claims, e);
            throw e;
        }
    }

    private boolean add(Batch batch, Claim claim) {
        Payloads.Opened opened = machinery.payloads().open(queue, claim, batch);
        Plan plan = opened != null && change.sees(opened.stored()) ? plan(claim.entry(), opened) : null;
        if (plan instanceof Skip skip) {
            skip(skip.reason());
        } else if (opened != null && plan instanceof Go go) {
            go.effects().accept(batch.remove(claim));
            machinery.effects().traffic().cleared(batch, principal, change.action(), queue, opened.stored());
        }
        return plan instanceof Go;
    }

    private Plan plan(Entry entry, Payloads.Opened opened) {
        return heldGroups.contains(entry.envelope().group()) ? new Skip(BEHIND) : change.plan(opened);
    }

    private void leaveInFlight(Entry entry) {
        skip(IN_FLIGHT);
        OpaqueKey group = entry.envelope().group();
        if (group != null && change.keepsOrder()) {
            heldGroups.add(group);
        }
    }

    private void skip(String reason) {
        skipped.merge(reason, 1L, Long::sum);
    }
}
