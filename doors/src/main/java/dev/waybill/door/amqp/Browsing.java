package dev.waybill.door.amqp;

import dev.waybill.engine.delivery.Browser;
import dev.waybill.engine.message.Limits;
import org.apache.qpid.protonj2.engine.OutgoingDelivery;
import org.jspecify.annotations.Nullable;

/** Shows a queue's messages, and takes none. */
final class Browsing implements Feed {
    private static final long LOOK_AGAIN_MILLIS = 1000;

    private final Browser browser;
    private final boolean settled;
    private int unsettled;

    Browsing(Browser browser, boolean settled) {
        this.browser = browser;
        this.settled = settled;
    }

    @Override
    public @Nullable Item next() {
        Limits.require("Unsettled messages on one link", unsettled, Limits.TRANSACTION_MESSAGES);
        Browser.Seen seen = browser.next();
        return seen == null
                ? null
                : new Item(seen.entry(), seen.stored(), settled, sent -> unsettled += settled ? 0 : 1, () -> {});
    }

    @Override
    public long awaitMore(Runnable callback) {
        return LOOK_AGAIN_MILLIS;
    }

    @Override
    public void update(OutgoingDelivery transfer) {
        if (!transfer.isSettled() && Visit.isUsable(transfer.getLink())) {
            unsettled--;
            transfer.settle();
        }
    }

    @Override
    public void end(Ending how) {}
}
