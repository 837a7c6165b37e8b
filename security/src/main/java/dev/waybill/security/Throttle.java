package dev.waybill.security;

import dev.waybill.api.Origin;
import dev.waybill.api.WaybillException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Slows down the guessing of passwords, for each account and each address. Nobody is locked out for good, and guessing
 * from elsewhere does not hold up a user at an address where they have signed in before. Thread-safe.
 */
public final class Throttle {
    private static final int FREE_FOR_AN_ACCOUNT = 5;
    private static final int FREE_FOR_AN_ADDRESS = 20;
    private static final Duration LONGEST_WAIT = Duration.ofMinutes(1);
    private static final Duration FORGOTTEN_AFTER = Duration.ofMinutes(15);
    private static final int REMEMBERED = 10_000;

    private final InstantSource clock;
    private final Recent<Key, Failures> failures = new Recent<>(REMEMBERED);
    private final Recent<Key, Boolean> knownPairs = new Recent<>(REMEMBERED);

    /** An empty part stands for any. */
    private record Key(String account, String address) {}

    private record Failures(int count, Instant last) {}

    public Throttle(InstantSource clock) {
        this.clock = clock;
    }

    /** Throws, with the time to wait, if a password must not be checked just now. */
    public synchronized void admit(String account, Origin origin) {
        Duration wait = keys(account, origin).stream()
                .map(this::waitOf)
                .reduce(Duration.ZERO, BinaryOperator.maxBy(Duration::compareTo));
        if (!wait.isZero()) {
            Duration whole = Duration.ofSeconds(wait.plusNanos(999_999_999).toSeconds());
            throw WaybillException.throttled(
                    "Too many sign-ins have failed. Try again in " + whole.toSeconds() + " s", whole);
        }
    }

    public synchronized void failed(String account, Origin origin) {
        for (Key key : keys(account, origin)) {
            Failures before = current(key);
            failures.put(key, new Failures(before == null ? 1 : before.count() + 1, clock.instant()));
        }
    }

    /** The counts stand, or a user's own sign-ins would give a guesser new tries. */
    public synchronized void succeeded(String account, Origin origin) {
        knownPairs.put(pair(account, origin), true);
    }

    private List<Key> keys(String account, Origin origin) {
        Key pair = pair(account, origin);
        if (knownPairs.get(pair) != null) {
            return List.of(pair);
        }
        var ofAccount = new Key(pair.account(), "");
        // Programs in this JVM pass on many people's sign-ins.
        return origin.equals(Origin.LOCAL) ? List.of(ofAccount) : List.of(ofAccount, new Key("", pair.address()));
    }

    private Duration waitOf(Key key) {
        Failures record = current(key);
        int over = record == null
                ? -1
                : record.count() - (key.account().isEmpty() ? FREE_FOR_AN_ADDRESS : FREE_FOR_AN_ACCOUNT);
        if (record == null || over < 0) {
            return Duration.ZERO;
        }
        long seconds = Math.min(LONGEST_WAIT.toSeconds(), 1L << Math.min(over, Integer.SIZE));
        Duration left = Duration.between(clock.instant(), record.last().plusSeconds(seconds));
        return left.isNegative() ? Duration.ZERO : left;
    }

    private @Nullable Failures current(Key key) {
        Failures record = failures.get(key);
        Instant now = clock.instant();
        return record == null
                        || now.isBefore(record.last())
                        || !now.isBefore(record.last().plus(FORGOTTEN_AFTER))
                ? null
                : record;
    }

    private static Key pair(String account, Origin origin) {
        return new Key(Names.quote(Names.fold(account)), Names.quote(origin.address()));
    }
}
