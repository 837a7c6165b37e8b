package dev.waybill.security;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.User;
import dev.waybill.api.WaybillException;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AccountsTest {
    private static final char[] PASSWORD = "correct horse battery".toCharArray();
    private static final char[] WRONG = "correct horse staple".toCharArray();

    /** From the tests of Argon2's reference implementation: the hash of "password", at a low cost. */
    private static final String WEAK_HASH =
            "$argon2id$v=19$m=256,t=2,p=1$c29tZXNhbHQ$nf65EOgLrQMR/uIPnA4rEsF5h7TKyQwu9U1bMCHGi/4";

    private final Map<String, Account> stored = new HashMap<>();
    private final HashingLimit oneAtATime = new HashingLimit(1, 0, Duration.ZERO);
    private Instant now = Instant.EPOCH;
    private boolean diskFull;
    private final Accounts accounts = new Accounts(new MapStorage(), () -> now, oneAtATime);

    @Test
    void theRightPasswordGivesTheUserAndAnyOtherGivesNobody() {
        create("agent1", Set.of("agents"), PASSWORD);

        assertThat(accounts.authenticate("agent1", PASSWORD).map(Account::user))
                .contains(new User("agent1", Set.of("agents")));
        assertThat(accounts.authenticate("agent1", WRONG)).isEmpty();
        assertThat(accounts.authenticate("agent1", new char[0])).isEmpty();
        assertThat(accounts.authenticate("agent2", PASSWORD)).isEmpty();
        assertThat(accounts.authenticate("app:agent1", PASSWORD)).isEmpty();
    }

    @Test
    void namesIgnoreCaseAndSurroundingSpaces() {
        create(" Agent1 ", Set.of(" AGENTS", "agents"), PASSWORD);

        assertThat(accounts.authenticate("aGent1 ", PASSWORD).map(Account::user))
                .contains(new User("agent1", Set.of("agents")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"", " ", "app:shop", "system:owner", "ann@node", "a b", "-a", "a\nb", "\u0430dmin"})
    void aBadNameIsRefusedWithOneLineOfText(String name) {
        assertFails(ErrorCode.INVALID_NAME, () -> create(name, Set.of(), PASSWORD));
        assertFails(ErrorCode.INVALID_NAME, () -> create("ann", Set.of(name), PASSWORD));
        assertFails(ErrorCode.INVALID_NAME, () -> Principal.user(name));
        assertThatThrownBy(() -> Principal.user(name)).hasMessageNotContaining("\n");
        assertThat(stored).isEmpty();
    }

    @Test
    void aPasswordHas15To256Characters() {
        assertFails(
                ErrorCode.INVALID_SETTING,
                () -> create("a", Set.of(), "x".repeat(14).toCharArray()));
        assertFails(
                ErrorCode.INVALID_SETTING,
                () -> create("a", Set.of(), "x".repeat(257).toCharArray()));
        create("shortest", Set.of(), "x".repeat(15).toCharArray());
        create("longest", Set.of(), "🔑".repeat(256).toCharArray());

        assertThat(accounts.authenticate("longest", "🔑".repeat(256).toCharArray()))
                .isPresent();
        assertThat(stored).containsOnlyKeys("shortest", "longest");
    }

    @Test
    void anAccentedLetterMatchesHoweverItWasTyped() {
        create("ann", Set.of(), "un caf\u00e9 au lait, merci".toCharArray());

        assertThat(accounts.authenticate("ann", "un cafe\u0301 au lait, merci".toCharArray()))
                .isPresent();
    }

    @Test
    void hashesAreSaltedArgon2idAtOwaspsCostAndNeverPrinted() {
        create("ann", Set.of(), PASSWORD);
        create("bob", Set.of(), PASSWORD);

        assertThat(stored.get("ann").passwordHash())
                .matches("\\$argon2id\\$v=19\\$m=19456,t=2,p=1\\$[^$]{22}\\$[^$]{43}")
                .isNotEqualTo(stored.get("bob").passwordHash());
        assertThat(stored.get("ann").toString()).contains("ann").doesNotContain("argon2");
    }

    @Test
    void aWeakHashIsUpgradedByAGoodLoginOnly() {
        stored.put("ann", new Account("ann", Set.of("agents"), WEAK_HASH));

        assertThat(accounts.authenticate("ann", WRONG)).isEmpty();
        assertThat(stored.get("ann").passwordHash()).isEqualTo(WEAK_HASH);

        assertThat(accounts.authenticate("ann", "password".toCharArray())).isPresent();
        assertThat(stored.get("ann").passwordHash()).contains("m=19456");
        assertThat(new Accounts(new MapStorage(), () -> now)
                        .authenticate("ann", "password".toCharArray())
                        .map(Account::user))
                .contains(new User("ann", Set.of("agents")));
    }

    @Test
    void aFailedUpgradeDoesNotRefuseTheLogin() {
        stored.put("ann", new Account("ann", Set.of(), WEAK_HASH));
        diskFull = true;

        assertThat(accounts.authenticate("ann", "password".toCharArray())).isPresent();
    }

    @Test
    void aDamagedOrRuinouslyCostlyHashIsReported() {
        for (String hash : Set.of("password", WEAK_HASH.replace("m=256", "m=999999999"), WEAK_HASH + "AA")) {
            stored.put("ann", new Account("ann", Set.of(), hash));
            assertFails(ErrorCode.STORE_DAMAGED, () -> accounts.authenticate("ann", PASSWORD));
        }
    }

    @Test
    void anUnknownUserCostsAHashAsAWrongPasswordDoes() {
        create("ann", Set.of(), PASSWORD);

        assertThat(needsAHash("ann", WRONG)).isTrue();
        assertThat(needsAHash("nobody", WRONG)).isTrue();
        assertThat(needsAHash("ann", new char[1_000_000])).isFalse();
    }

    @Test
    void onlyASuccessIsRememberedAndOnlyForFiveMinutes() {
        create("ann", Set.of(), PASSWORD);
        accounts.authenticate("ann", PASSWORD);
        accounts.authenticate("ann", WRONG);

        now = now.plusSeconds(299);
        assertThat(needsAHash("ann", PASSWORD)).isFalse();
        assertThat(needsAHash("ann", WRONG)).isTrue();
        now = now.plusSeconds(1);
        assertThat(needsAHash("ann", PASSWORD)).isTrue();
    }

    @Test
    void aRememberedLoginSeesEveryChangeToTheAccountAtOnce() {
        create("ann", Set.of("agents"), PASSWORD);
        accounts.authenticate("ann", PASSWORD);

        stored.put("ann", new Account("ann", Set.of(), stored.get("ann").passwordHash()));
        assertThat(accounts.authenticate("ann", PASSWORD).map(Account::user)).contains(new User("ann", Set.of()));
        stored.put("ann", new Account("ann", Set.of(), WEAK_HASH));
        assertThat(accounts.authenticate("ann", PASSWORD)).isEmpty();
        stored.clear();
        assertThat(accounts.authenticate("ann", PASSWORD)).isEmpty();
    }

    @Test
    void theOldestLoginIsForgottenWhenTheMemoryIsFull() {
        var verified = new VerifiedCredentials(() -> now);
        byte[] secret = {1};
        for (int i = 0; i <= VerifiedCredentials.MAX_USERS; i++) {
            verified.add(new Account("u" + i, Set.of(), WEAK_HASH), secret);
        }

        assertThat(verified.contains(new Account("u0", Set.of(), WEAK_HASH), secret))
                .isFalse();
        assertThat(verified.contains(new Account("u1", Set.of(), WEAK_HASH), secret))
                .isTrue();
    }

    @Test
    void aCallerWhoWaitsTooLongForAHashIsToldSoAndLeavesItsPlaceFree() {
        var limit = new HashingLimit(1, 1, Duration.ofMillis(1));

        for (int i = 0; i < 3; i++) {
            assertFails(ErrorCode.BUSY, () -> limit.run(() -> limit.run(() -> "second")));
        }
        assertThat(limit.run(() -> "alone")).isEqualTo("alone");
    }

    @Test
    void aGeneratedPasswordIsReadableAcceptableAndNew() {
        String password = Passwords.generate();

        assertThat(password)
                .matches("([a-hjkmnp-z2-9]{4}-){4}[a-hjkmnp-z2-9]{4}")
                .isNotEqualTo(Passwords.generate());
        create("ann", Set.of(), password.toCharArray());
        assertThat(accounts.authenticate("ann", password.toCharArray())).isPresent();
    }

    /** Tries a login while the only place for a hash is taken. */
    private boolean needsAHash(String name, char[] password) {
        try {
            oneAtATime.run(() -> accounts.authenticate(name, password));
            return false;
        } catch (WaybillException refused) {
            assertThat(refused.code()).isEqualTo(ErrorCode.BUSY);
            return true;
        }
    }

    private void create(String typed, Set<String> groups, char[] password) {
        String name = Principal.user(typed).name();
        stored.put(name, new Account(name, groups, accounts.hashOf(password)));
    }

    private static void assertFails(ErrorCode code, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        WaybillException.class, e -> assertThat(e.code()).isEqualTo(code));
    }

    private final class MapStorage implements AccountStorage {
        @Override
        public Account find(String name) {
            return stored.get(name);
        }

        @Override
        public void replace(Account old, Account updated) {
            if (diskFull) {
                throw new WaybillException(ErrorCode.FULL, "The test's disk is full");
            }
            if (!stored.replace(old.name(), old, updated)) {
                throw new WaybillException(ErrorCode.CONFLICT, "Changed");
            }
        }
    }
}
