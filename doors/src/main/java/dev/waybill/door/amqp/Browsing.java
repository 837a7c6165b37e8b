package dev.waybill.door.amqp;

import dev.waybill.engine.delivery.Browser;
import org.apache.qpid.protonj2.engine.OutgoingDelivery;
import org.jspecify.annotations.Nullable;

/** Shows a queue's messages, and takes none. */
record Browsing(Browser browser, boolean settled) implements Feed {
    private static final long LOOK_AGAIN_MILLIS = 1000;

    @Override
    public @Nullable Item next() {
        Browser.Seen seen = browser.next();
        return seen == null ? null : new Item(seen.entry(), seen.stored(), settled, sent -> {});
    }

    @Override
    public long awaitMore(Runnable callback) {
        return LOOK_AGAIN_MILLIS;
    }

    @Override
    public void update(OutgoingDelivery transfer) {
        transfer.settle();
    }

    @Override
    public void end(Ending how) {}
}
