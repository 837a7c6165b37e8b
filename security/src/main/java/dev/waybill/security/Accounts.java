package dev.waybill.security;

import static java.util.stream.Collectors.toSet;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.User;
import dev.waybill.api.WaybillException;
import java.lang.System.Logger;
import java.time.InstantSource;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Creates users and checks their passwords. Thread-safe. Case and surrounding spaces in a name do not count. */
public final class Accounts {
    private static final Logger LOG = System.getLogger(Accounts.class.getName());

    private final AccountStorage storage;
    private final HashingLimit hashing;
    private final VerifiedCredentials verified;
    private final PasswordHash dummy = PasswordHash.dummy();

    public Accounts(AccountStorage storage, InstantSource clock) {
        this(storage, clock, new HashingLimit());
    }

    Accounts(AccountStorage storage, InstantSource clock, HashingLimit hashing) {
        this.storage = storage;
        this.hashing = hashing;
        this.verified = new VerifiedCredentials(clock);
    }

    /** Fails with {@code INVALID_NAME} unless a user could have this name. */
    public static void checkName(String name) {
        Names.checked("user", name);
    }

    public boolean exists(String name) {
        return find(name) != null;
    }

    /**
     * Stores a new user.
     *
     * @throws WaybillException {@code INVALID_NAME} for the user's or a group's name, {@code INVALID_SETTING} for the
     *     password, {@code CONFLICT} if the user exists
     */
    public void create(String name, Set<String> groups, char[] password) {
        String user = Names.checked("user", name);
        Set<String> groupNames =
                groups.stream().map(group -> Names.checked("group", group)).collect(toSet());
        Passwords.check(password);
        storage.create(new Account(user, groupNames, hash(Passwords.toBytes(password))));
    }

    /**
     * Checks a password. An unknown user and a wrong password give the same answer for the same work.
     *
     * @throws WaybillException {@code BUSY} if too many checks are waiting
     */
    public Optional<User> authenticate(String name, char[] password) {
        if (Passwords.isFarTooLong(password)) {
            return Optional.empty();
        }
        byte[] secret = Passwords.toBytes(password);
        Account account = find(name);
        if (account != null && verified.contains(account, secret)) {
            return Optional.of(userOf(account));
        }
        PasswordHash stored = account == null ? dummy : PasswordHash.of(account);
        boolean matches = hashing.run(() -> stored.matches(secret));
        if (account == null || !matches) {
            return Optional.empty();
        }
        verified.add(stored.isOutdated() ? upgrade(account, secret) : account, secret);
        return Optional.of(userOf(account));
    }

    private @Nullable Account find(String typed) {
        String name = Names.fold(typed);
        return Names.isCanonical(name) ? storage.find(name) : null;
    }

    /** The password was right, so a failure here does not refuse the login. A later login tries again. */
    private Account upgrade(Account account, byte[] secret) {
        try {
            var upgraded = new Account(account.name(), account.groups(), hash(secret));
            storage.replace(account, upgraded);
            return upgraded;
        } catch (WaybillException failure) {
            if (failure.code() != ErrorCode.CONFLICT) {
                LOG.log(Logger.Level.WARNING, "Could not strengthen the password hash of " + account.name(), failure);
            }
            return account;
        }
    }

    private String hash(byte[] secret) {
        return hashing.run(() -> PasswordHash.of(secret)).toPhc();
    }

    private static User userOf(Account account) {
        return new User(account.name(), account.groups());
    }
}
