package dev.waybill.engine.network;

import dev.waybill.engine.network.protocol.Dispatcher;
import dev.waybill.engine.network.protocol.Verdict;
import dev.waybill.engine.network.route.Listing;
import dev.waybill.engine.network.stream.Departure;
import java.time.Instant;
import java.time.InstantSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/** What this server knows of one peer's link, and when to call next. Its ticks are milliseconds that only rise. Thread-safe. */
final class Link {
    private static final long SHORTEST_WAIT = 100;
    private static final long LONGEST_WAIT = 5_000;
    private static final long SILENCE = 4 * LONGEST_WAIT;

    private final LongSupplier ticks;
    private final InstantSource clock;
    private final Runnable bell;
    private final Map<String, Long> offeredVersions = new HashMap<>();
    private Map<String, Long> theirVersions = Map.of();
    private long offeredAt;
    private List<Pending> unconfirmed = List.of();
    private long patience = Dispatcher.FIRST_PATIENCE;
    private boolean postable;
    private boolean up;
    private boolean answers;
    private boolean calling;
    private boolean wanted;
    private long heardAt;
    private long wait;
    private long callAt = Long.MIN_VALUE;
    private @Nullable Instant lastContact;
    private Departure.@Nullable Trouble trouble;

    /** @param bell has the links looked at now. It must not block */
    Link(LongSupplier ticks, InstantSource clock, Runnable bell) {
        this.bell = bell;
        this.ticks = ticks;
        this.clock = clock;
    }

    synchronized boolean isUp() {
        return postable || (up && (calling || ticks.getAsLong() - heardAt < SILENCE));
    }

    /** Nothing says that a letter has arrived, so a link by mail is up while the mail server takes letters. */
    synchronized void setPostable(boolean value, long answerMillis) {
        if (postable != value) {
            bell.run();
        }
        postable = value;
        patience = answerMillis;
    }

    /** How long an answer may take, before what it would confirm is sent again. */
    synchronized long patience() {
        return patience;
    }

    /** Whether this server's own calls get through, and so carry all that it has for the peer. */
    synchronized boolean answersCalls() {
        return answers;
    }

    /** There may be something to carry. */
    synchronized void wake() {
        wanted = true;
        bell.run();
    }

    /** The peer's card or pause has changed, so what was known is of no use. */
    synchronized void reset() {
        up = false;
        postable = false;
        patience = Dispatcher.FIRST_PATIENCE;
        answers = false;
        wait = 0;
        callAt = Long.MIN_VALUE;
        offeredVersions.clear();
    }

    /** Returns whether to call now. The caller must then end the call. */
    synchronized boolean beginCallIfDue() {
        if (calling || !((wanted && answers) || ticks.getAsLong() >= callAt)) {
            return false;
        }
        calling = true;
        wanted = false;
        return true;
    }

    /** An idle or a dead link is called less and less often. */
    synchronized void endCall(boolean carried) {
        calling = false;
        wait = Math.min(Math.max(SHORTEST_WAIT, carried ? 0 : 2 * wait), LONGEST_WAIT);
        callAt = ticks.getAsLong() + wait;
        if (wanted) {
            bell.run();
        }
    }

    synchronized void heard(Map<String, Long> versions, boolean wasCalled) {
        if (!wasCalled && !isUp()) {
            callAt = Long.MIN_VALUE;
        }
        up = true;
        answers |= wasCalled;
        heardAt = ticks.getAsLong();
        lastContact = clock.instant();
        theirVersions = versions;
    }

    /** A peer that cannot be called may still be calling, so a repeated failure alone does not take the link down. */
    synchronized void failed(String why) {
        if (answers) {
            wait = 0;
        }
        up &= !answers && ticks.getAsLong() - heardAt < SILENCE / 2;
        answers = false;
        offeredVersions.clear();
        trouble = new Departure.Trouble(Verdict.shortened(why), clock.instant());
    }

    synchronized long theirVersionOf(String node) {
        return theirVersions.getOrDefault(node, 0L);
    }

    /** Whether the peer lacks it, and has not just been offered it. */
    synchronized boolean lacks(Listing listing) {
        if (ticks.getAsLong() - offeredAt > patience) {
            offeredVersions.clear();
        }
        String node = listing.advert().name();
        return (up || postable)
                && Math.max(theirVersionOf(node), offeredVersions.getOrDefault(node, 0L)) < listing.version();
    }

    synchronized void offered(Listing listing) {
        offeredVersions.put(listing.advert().name(), listing.version());
        offeredAt = ticks.getAsLong();
    }

    /** The parcels of an answer are confirmed by the peer's next request. */
    synchronized List<Pending> swapUnconfirmed(List<Pending> next) {
        List<Pending> last = unconfirmed;
        unconfirmed = next;
        return last;
    }

    synchronized @Nullable Instant lastContact() {
        return lastContact;
    }

    synchronized Departure.@Nullable Trouble trouble() {
        return trouble;
    }
}
