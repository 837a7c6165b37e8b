package dev.waybill.engine.network;

import dev.waybill.engine.network.wire.Frame;
import dev.waybill.engine.network.wire.Frames;
import dev.waybill.engine.network.wire.Handover;
import dev.waybill.engine.network.wire.Label;
import dev.waybill.engine.network.wire.Parcel;
import dev.waybill.engine.store.OpaqueKey;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What this node owes one peer by mail, and waits for from it. None of it need outlive a crash. Its ticks only rise. */
final class Correspondence {
    private static final int MOST_OWED = 10 * Frames.MOST_PARCELS;
    private static final int PER_LETTER = 200;
    private static final int LONGEST_SILENCE = 32;

    private final Deque<Handover> handovers = new ArrayDeque<>();
    private final Deque<Parcel> replies = new ArrayDeque<>();
    private final Map<OpaqueKey, Posted> underWay = new HashMap<>();
    private final long resendMillis;
    private boolean owesVersions;

    /** Doubles while the peer is silent, so that a mailbox which nobody reads is not filled. */
    private long patience;

    private long remindAt = Long.MIN_VALUE;

    private record Posted(Pending pending, long until) {}

    Correspondence(long resendMillis) {
        this.resendMillis = resendMillis;
        patience = resendMillis;
    }

    void posted(List<Pending> parcels, long now) {
        parcels.forEach(one -> underWay.put(one.label().id(), new Posted(one, now + patience)));
    }

    Set<OpaqueKey> underWay() {
        return underWay.keySet();
    }

    List<Pending> takeConfirmed(List<Handover> heard) {
        return heard.stream()
                .flatMap(one -> Stream.ofNullable(underWay.remove(one.id())))
                .map(Posted::pending)
                .toList();
    }

    void forgetOverdue(long now) {
        boolean unconfirmed = underWay.values().stream()
                .anyMatch(one ->
                        one.until() <= now && isKeptByItsSender(one.pending().label()));
        underWay.values().removeIf(one -> one.until() <= now);
        if (unconfirmed) {
            backOff();
        }
    }

    /** Whether to write a letter that has only adverts. */
    boolean mayRemind(long now) {
        boolean due = now >= remindAt;
        if (due) {
            remindAt = now + patience;
            backOff();
        }
        return due;
    }

    /** A source waits for its destination's answer, so most parcels need no word of their own, and no letter for it. */
    void heard(Frame frame, Exchanges.Owed owed) {
        patience = resendMillis;
        remindAt = Long.MIN_VALUE;
        owesVersions |= !frame.adverts().isEmpty();
        for (int i = 0; i < frame.parcels().size(); i++) {
            Label label = frame.parcels().get(i).label();
            Handover handover = owed.handovers().get(i);
            if (isKeptByItsSender(label) || label.isTraced() || handover.outcome() != Handover.Outcome.TAKEN) {
                owe(handovers, handover);
            }
        }
        owed.replies().forEach(reply -> owe(replies, reply));
    }

    /** A letter's worth, or null. */
    Exchanges.@Nullable Owed nextOwed() {
        return handovers.isEmpty() && replies.isEmpty() && !owesVersions
                ? null
                : new Exchanges.Owed(
                        handovers.stream().limit(PER_LETTER).toList(),
                        replies.stream().limit(PER_LETTER).toList());
    }

    void paid(Exchanges.Owed owed) {
        owesVersions = false;
        owed.handovers().forEach(one -> handovers.removeFirst());
        owed.replies().forEach(one -> replies.removeFirst());
    }

    /** A routing node holds these until the next node says that it has them. */
    private static boolean isKeptByItsSender(Label label) {
        return label.passed().size() > 1 || label.kind() == Label.Kind.REPORT;
    }

    /** What is dropped is asked for again. */
    private static <T> void owe(Deque<T> debts, T debt) {
        debts.add(debt);
        if (debts.size() > MOST_OWED) {
            debts.removeFirst();
        }
    }

    private void backOff() {
        patience = Math.min(2 * patience, LONGEST_SILENCE * resendMillis);
    }
}
