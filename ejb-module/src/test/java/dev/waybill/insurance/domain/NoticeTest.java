package dev.waybill.insurance.domain;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.ZoneId;
import org.junit.jupiter.api.Test;

class NoticeTest {
    private final Office office = new Office();

    @Test
    void aChangeIsConfirmedOnlyWhenBothHostsHaveIt() {
        AddressChange change = office.submit("CA");
        office.run(Host.HEALTH);
        assertThat(change.isConfirmed()).isFalse();

        office.runBoth();
        assertThat(change.isConfirmed()).isTrue();
        assertThat(letter(change))
                .startsWith("January 6, 2026\n\nDaniel Okafor\n1 New Street\nNewtown, CA 12345\n\nDear Daniel Okafor,")
                .contains("On January 4, 2026 you", "Previous address: 155 Juniper Avenue", "REF-1", "M1002")
                .doesNotContain("New health plan");
    }

    @Test
    void aResolvedCallbacksLetterNamesTheNewPlan() {
        AddressChange change = office.submit("NV");
        office.runBoth();
        office.resolve(change);
        assertThat(change.isConfirmed()).isFalse();

        office.runBoth();
        assertThat(change.isConfirmed()).isTrue();
        assertThat(letter(change)).contains("New health plan: Nevada Select HMO");
    }

    @Test
    void aChangeThatIsSupersededOrWithdrawnIsNotConfirmed() {
        office.submit("NV");
        office.runBoth();
        office.submit("TX");
        office.runBoth();
        office.withdraw(office.latest());
        office.runBoth();

        assertThat(office.changes).allSatisfy(change -> {
            assertThat(change.status()).isEqualTo(AddressChange.Status.RESOLVED);
            assertThat(change.isConfirmed()).isFalse();
        });
    }

    private static String letter(AddressChange change) {
        return new Notice(change, Office.NOW.plus(Duration.ofDays(2)), ZoneId.of("Pacific/Honolulu")).letter();
    }
}
