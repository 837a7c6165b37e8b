package dev.waybill.door.gateway;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.door.Doorway;
import dev.waybill.engine.store.CatalogueEntry;
import java.util.List;
import java.util.stream.Stream;

/**
 * Which of a route's prepared transactions the provider is to commit. It is stored by the very commit that takes or adds the
 * messages, so no log is needed beside the store. Each write needs the version that was read, which shuts out a server that has
 * lost its place.
 *
 * @param next the {@link BranchXid#unique} part of the transaction that its writer goes on to, or empty
 * @param committed such parts, oldest first
 */
record Decision(String route, long version, String next, List<String> committed) {
    private static final String PREFIX = "gateway/";
    private static final int FORMAT = 1;

    /** One that a recovery did not find is nearly always done. But the provider may have been a stand-in that never had it. */
    private static final int KEPT = 32;

    static Decision read(Doorway doorway, String route) {
        CatalogueEntry stored = doorway.record(PREFIX + route);
        if (stored == null) {
            return new Decision(route, CatalogueEntry.ABSENT, "", List.of());
        }
        var in = new Decoder(stored.value()).expectVersion(FORMAT, "gateway's decision");
        return new Decision(route, stored.version(), in.getString(), in.getAll(KEPT, Decoder::getString));
    }

    /** Says that {@link #next} is to commit. */
    Decision committing() {
        List<String> all = Stream.concat(committed.stream().skip(committed.size() < KEPT ? 0 : 1), Stream.of(next))
                .toList();
        return new Decision(route, version, BranchXid.newUnique(), all);
    }

    /** Says that {@link #next} never will. */
    Decision movingOn() {
        return new Decision(route, version, BranchXid.newUnique(), committed);
    }

    Decision forgetting(String unique) {
        return new Decision(
                route,
                version,
                next,
                committed.stream().filter(one -> !one.equals(unique)).toList());
    }

    /** Commits the transaction with this in it, or rolls it back. */
    void commitWith(Transaction transaction, Doorway doorway) {
        try {
            var out = new Encoder().putByte(FORMAT).putString(next);
            doorway.keep(
                    transaction,
                    PREFIX + route,
                    version,
                    out.putAll(committed, (one, same) -> same.putString(one)).toBytes());
            transaction.commit();
        } finally {
            transaction.rollback();
        }
    }

    /** After its commit, with its new version. */
    Decision asStored(Doorway doorway) {
        Decision stored = read(doorway, route);
        if (!stored.next.equals(next)) {
            throw new WaybillException(ErrorCode.CONFLICT, "Another server has taken the route over");
        }
        return stored;
    }
}
