package dev.waybill.store.postgres;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Claim;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.security.Sha256;
import java.io.IOException;
import java.io.OutputStream;
import java.security.DigestInputStream;
import java.security.GeneralSecurityException;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.ThreadLocalRandom;
import java.util.stream.LongStream;
import javax.crypto.Mac;
import javax.crypto.SecretKey;

/** A batch in the form that {@code waybill.apply_signed} takes. */
final class SignedBatch {
    /** The ledger forgets a trip after a minute, and it could then be used again. */
    private static final long GOOD_FOR_MILLIS = 50_000;

    final Room room = new Room();
    final List<OpaqueKey> keys;

    private final Puts puts = new Puts();
    private final String terms;

    /** The key, and the name of the one database in which it is good. */
    record Signer(SecretKey key, String database) {}

    SignedBatch(Batch batch, Session session, long now) {
        room.add(batch);
        batch.puts().forEach(puts::add);
        keys = List.copyOf(batch.uniqueKeys().keySet());
        List<Entry> removes = batch.removes().stream().map(Claim::entry).toList();

        List<Object> fields = new ArrayList<>();
        fields.add(session.clock().millis() + GOOD_FOR_MILLIS);
        // It is no session's trip, so this node too is told of the commit.
        fields.add(ThreadLocalRandom.current().nextLong(Long.MIN_VALUE, 0));
        fields.add(now);
        fields.add(session.id());
        fields.addAll(room.columns());
        fields.add(keys.stream()
                .mapToLong(key -> puts.bytes().add(Rows.bytesOf(key)))
                .toArray());
        fields.add(keys.stream()
                .mapToLong(key -> Objects.requireNonNull(batch.uniqueKeys().get(key)))
                .toArray());
        fields.add(removes.stream().mapToLong(Entry::queue).toArray());
        fields.add(removes.stream().mapToLong(Entry::id).toArray());
        fields.add(puts.shares());
        fields.add(puts.fields());
        terms = fields.stream().map(SignedBatch::literal).collect(joining(",", "(", ")"));
    }

    /** Its values are of the types that any wrapper of a connection passes on. */
    Sql statement(Signer signer) {
        try (var bytes = new DigestInputStream(puts.bytes().open(), Sha256.newDigest())) {
            bytes.transferTo(OutputStream.nullOutputStream());
            Mac mac = Mac.getInstance(signer.key().getAlgorithm());
            mac.init(signer.key());
            mac.update(bytes.getMessageDigest().digest());
            byte[] signature = mac.doFinal((signer.database() + " " + terms).getBytes(UTF_8));
            return Sql.of(
                    "SELECT refusal, reason, keys_taken FROM waybill.apply_signed(?, ?, ?)",
                    terms,
                    puts.bytes(),
                    signature);
        } catch (GeneralSecurityException | IOException impossible) {
            throw new IllegalStateException(impossible);
        }
    }

    private static String literal(Object field) {
        return field instanceof long[] numbers
                ? LongStream.of(numbers).mapToObj(Long::toString).collect(joining(",", "\"{", "}\""))
                : field.toString();
    }
}
