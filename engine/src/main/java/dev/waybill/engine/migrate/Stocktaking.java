package dev.waybill.engine.migrate;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.Contents;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.security.Sha256;
import java.math.BigInteger;
import java.security.MessageDigest;
import java.util.Arrays;
import java.util.function.LongConsumer;
import org.jspecify.annotations.Nullable;

/** Takes the {@link Inventory} of what passes through it. */
final class Stocktaking implements Contents.Sink {
    private static final byte[] NOTHING = {};

    private final MessageDigest sha256 = Sha256.newDigest();
    private final Contents.@Nullable Sink next;
    private final LongConsumer progress;
    private BigInteger digest = BigInteger.ZERO;
    private long entries;
    private long bytes;
    private long definitions;
    private long keys;
    private long branches;

    /** The progress is told how many entries have passed. */
    Stocktaking(Contents.@Nullable Sink next, LongConsumer progress) {
        this.next = next;
        this.progress = progress;
    }

    Inventory of(Contents contents) {
        contents.copyTo(this);
        return new Inventory(entries, bytes, definitions, keys, branches, digest);
    }

    @Override
    public void definition(CatalogueEntry definition) {
        definitions++;
        add(definition.value(), "definition", definition.key(), definition.version());
        if (next != null) {
            next.definition(definition);
        }
    }

    @Override
    public void entry(Contents.WholeEntry whole) {
        bytes += whole.payload().length;
        add(whole.payload(), whole.entry(), whole.firstDueAt(), whole.share());
        if (whole.note() != null) {
            add(whole.note(), "note", whole.entry().queue(), whole.entry().id());
        }
        if (next != null) {
            next.entry(whole);
        }
        progress.accept(++entries);
    }

    @Override
    public void key(OpaqueKey key, long until) {
        keys++;
        add(NOTHING, key, until);
        if (next != null) {
            next.key(key, until);
        }
    }

    @Override
    public void branch(Contents.WholeBranch whole) {
        branches++;
        String id = whole.branch().id();
        add(NOTHING, whole.branch());
        int place = 0;
        for (Batch.Put put : whole.puts()) {
            add(put.payload(), id, place++, put.envelope(), put.queues());
        }
        whole.removes().forEach(held -> add(NOTHING, id, held));
        whole.keys().forEach((key, until) -> add(NOTHING, id, key, until));
        if (next != null) {
            next.branch(whole);
        }
    }

    /** A record's text has all its fields, so one that is added later is compared too. */
    private void add(byte[] content, Object... fields) {
        sha256.update(Arrays.toString(fields).getBytes(UTF_8));
        digest = digest.add(new BigInteger(1, sha256.digest(content)));
    }
}
