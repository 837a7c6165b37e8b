package dev.waybill.security.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.waybill.api.Origin;
import dev.waybill.security.Principal;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;

class TallyTest {
    private final Tally tally = new Tally(0);

    private static AuditEvent denial(String user, String action, String target) {
        return new AuditEvent(Principal.user(user), action, target, false, "");
    }

    @Test
    void theFirstIsDueAtOnceAndItsRepeatsAreOneRecordAMinute() {
        for (int i = 0; i < 50; i++) {
            tally.count(denial("alice", "send", "orders"), i);
        }
        assertThat(tally.takeDue(100)).extracting(Fact::count).containsExactly(1L);
        assertThat(tally.takeDue(59_999)).isEmpty();
        assertThat(tally.takeDue(60_000))
                .extracting(Fact::count, Fact::timeMillis)
                .containsExactly(tuple(49L, 1L));
        assertThat(tally.takeDue(120_000)).isEmpty();

        tally.count(denial("alice", "send", "orders"), 120_001);
        assertThat(tally.takeDue(120_001)).hasSize(1);
    }

    @Test
    void aDayOfEverChangingDenialsIsCountedWholeInUnder25Megabytes() {
        String wide = "x".repeat(5000);
        List<Fact> facts = new ArrayList<>();
        long events = 0;
        for (long minute = 1; minute <= 24 * 60; minute++) {
            for (int i = 0; i < 20; i++, events++) {
                Principal who =
                        Principal.application(events + "a".repeat(240)).from(new Origin(events + wide, events + wide));
                tally.count(new AuditEvent(who, i % 2 == 0 ? "sign-in" : "send", events + wide, false, wide), 0);
            }
            facts.addAll(tally.takeDue(minute * 60_000));
        }

        assertThat(facts.stream().mapToLong(Fact::count).sum()).isEqualTo(events);
        assertThat(facts).hasSizeLessThanOrEqualTo(2 * (1000 + 6 * 24 * 60));
        assertThat(facts.stream()
                        .mapToLong(fact -> fact.members().getBytes(UTF_8).length)
                        .sum())
                .isLessThan(25_000_000);
    }

    @Test
    void strangersWhoFloodTheSignInHideNothingThatUsersDo() {
        for (int i = 0; i < 5000; i++) {
            tally.count(denial("guess" + i, "sign-in", ""), 0);
        }
        assertThat(tally.takeDue(0)).hasSize(1000);

        tally.count(denial("alice", "receive", "salaries"), 1);
        tally.count(new AuditEvent(Principal.user("bob"), "sign-in", "", true, ""), 1);

        assertThat(tally.takeAll(2))
                .extracting(Fact::principal, Fact::action, Fact::count)
                .containsExactly(
                        tuple("alice", "receive", 1L), tuple("bob", "sign-in", 1L), tuple("*", "sign-in", 4000L));
    }

    @Test
    void aSummaryStillNamesWhoCausedIt() {
        for (int i = 0; i < 1500; i++) {
            tally.count(denial("alice", "send", "q" + i), 0);
        }
        tally.takeDue(0);
        tally.count(denial("bob", "receive", "salaries"), 0);

        assertThat(tally.takeAll(0))
                .singleElement()
                .extracting(Fact::detail)
                .asString()
                .endsWith("alice (500), bob (1)");
    }
}
