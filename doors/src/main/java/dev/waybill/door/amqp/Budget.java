package dev.waybill.door.amqp;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.security.Principal;
import java.util.HashMap;
import java.util.Map;

/** Bounds the heap that clients' unfinished messages and open transactions take. One user cannot take it all. Thread-safe. */
final class Budget {
    private final Map<String, Long> byUser = new HashMap<>();
    private final long mostBytes;
    private long usedBytes;

    Budget(long mostBytes) {
        this.mostBytes = mostBytes;
    }

    synchronized void take(Principal user, long bytes) {
        if (usedBytes + bytes > mostBytes || byUser.getOrDefault(user.name(), 0L) + bytes > mostBytes / 4 * 3) {
            throw new WaybillException(
                    ErrorCode.BUSY,
                    ("Messages that are arriving, or in open transactions, fill this user's share of the %d MiB that the"
                                    + " listener has for them. Send it again shortly, commit sooner, or give the server more heap")
                            .formatted(mostBytes >> 20));
        }
        add(user, bytes);
    }

    synchronized void giveBack(Principal user, long bytes) {
        add(user, -bytes);
    }

    private void add(Principal user, long bytes) {
        usedBytes += bytes;
        byUser.compute(user.name(), (name, used) -> {
            long now = requireNonNullElse(used, 0L) + bytes;
            return now == 0 ? null : now;
        });
    }
}
