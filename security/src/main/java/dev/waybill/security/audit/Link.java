package dev.waybill.security.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.admin.AuditRecord;
import dev.waybill.security.Sha256;
import org.jspecify.annotations.Nullable;

/**
 * A record as a link of the chain. Its line of JSON is its one form, stored and exported alike.
 *
 * @param previous the hash of the record before
 * @param hashed the part of the line that its own hash covers: all before that member
 */
public record Link(AuditRecord record, String previous, String hashed) {
    /** What the first record follows. */
    public static final String NO_HASH = "0".repeat(64);

    /** A new record's line and hash. */
    public record Written(String line, String hash) {}

    /** Writes the record that has these {@link Fact#members}. */
    public static Written write(long sequence, String members, String previous) {
        String hashed = "{\"sequence\":" + sequence + "," + members + ",\"previous\":\"" + previous + '"';
        String hash = Sha256.hex(hashed.getBytes(UTF_8));
        return new Written(hashed + ",\"hash\":\"" + hash + "\"}", hash);
    }

    /** Returns null if the line is no record. It does not check the hash. */
    public static @Nullable Link parse(String line) {
        if (Checkpoint.resembles(line)) {
            return null;
        }
        try {
            var in = new Members(line);
            long sequence = in.number("sequence");
            var time = in.time("time");
            String principal = in.text("principal");
            String origin = in.text("origin");
            String action = in.text("action");
            String target = in.text("target");
            var outcome = AuditRecord.Outcome.valueOf(in.text("outcome"));
            String requestId = in.text("requestId");
            String detail = in.text("detail");
            long count = in.number("count");
            String node = in.isNext("node") ? in.text("node") : "";
            String previous = in.text("previous");
            String hashed = in.soFar();
            String hash = in.text("hash");
            in.end();
            return new Link(
                    new AuditRecord(
                            sequence, time, principal, origin, action, target, outcome, requestId, detail, count, node,
                            hash),
                    previous,
                    hashed);
        } catch (IllegalArgumentException malformed) {
            return null;
        }
    }

    /** The sequence that a record's or checkpoint's line claims, or -1. */
    public static long sequenceOf(String line) {
        try {
            var in = new Members(line);
            if (Checkpoint.resembles(line)) {
                in.number("checkpoint");
            }
            return in.number("sequence");
        } catch (IllegalArgumentException malformed) {
            return -1;
        }
    }

    boolean fitsItsHash() {
        return Sha256.hex(hashed.getBytes(UTF_8)).equals(record.hash());
    }
}
