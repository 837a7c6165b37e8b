package dev.waybill.engine.network.stream;

import dev.waybill.api.network.Gap;
import dev.waybill.engine.audit.Audit;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.network.protocol.Loss;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.Store;
import dev.waybill.log.Warnings;
import dev.waybill.security.Names;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.AuditEvent;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Keeps each gap until an operator has seen it. Thread-safe. */
public final class Gaps {
    private static final String PREFIX = "network/gap/";
    private static final int FORMAT = 1;
    private static final int MOST_KEPT = 1000;

    private final Warnings warnings = new Warnings(Gaps.class);
    private final Store store;
    private final Audit audit;
    private final InstantSource clock;

    public Gaps(Store store, Audit audit, InstantSource clock) {
        this.store = store;
        this.audit = audit;
        this.clock = clock;
    }

    public List<Gap> list() {
        return store.listCatalogue(PREFIX).stream()
                .map(Gaps::decode)
                .sorted(Comparator.comparing(Gap::foundAt))
                .toList();
    }

    public int dismiss(Principal by) {
        var batch = new Batch();
        store.listCatalogue(PREFIX).forEach(entry -> batch.change(entry.key(), entry.version(), null));
        int count = batch.catalogueChanges().size();
        audit.add(batch, new AuditEvent(by, "gap.dismiss", "", true, count + " gaps"));
        store.commit(batch).await();
        return count;
    }

    void add(Batch batch, String source, Address destination, Loss loss) {
        String range =
                "messages %d to %d from %s".formatted(loss.first(), loss.end().number(), source);
        audit.add(batch, new AuditEvent(Principal.OWNER, "gap", destination.name(), false, range));
        if (store.listCatalogue(PREFIX).size() < MOST_KEPT) {
            batch.change(
                    PREFIX + UUID.randomUUID(),
                    CatalogueEntry.ABSENT,
                    new Encoder()
                            .putByte(FORMAT)
                            .putString(source)
                            .putString(destination.node())
                            .putString(destination.there().name())
                            .putLong(loss.first())
                            .putLong(loss.end().number())
                            .putLong(loss.afterMillis())
                            .putLong(clock.millis())
                            .toBytes());
        }
        warnings.error(
                "%s no longer knows the %s, because its node was restored or reinstalled. Find out whether they were handled, and see: waybill node gaps"
                        .formatted(Names.quote(destination.name()), range));
    }

    static Gap decode(CatalogueEntry entry) {
        var in = new Decoder(entry.value()).expectVersion(FORMAT, "gap");
        return new Gap(
                in.getString(),
                in.getString(),
                in.getString(),
                in.getLong(),
                in.getLong(),
                timeOrNone(in.getLong()),
                Instant.ofEpochMilli(in.getLong()));
    }

    private static @Nullable Instant timeOrNone(long millis) {
        return millis == 0 ? null : Instant.ofEpochMilli(millis);
    }
}
