package dev.waybill.security.audit;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Optional;
import org.junit.jupiter.api.Test;

class RetentionTest {
    private static Retention withDays(String days) {
        return Retention.read(name -> Optional.of(name.endsWith("days") ? days : " "));
    }

    @Test
    void whatIsNotSetKeepsItsValue() {
        assertThat(withDays(" 30\r\n").orElse(new Retention(5, 6))).isEqualTo(new Retention(5, 30));
    }

    @Test
    void whatCouldBeMisreadIsRefusedByName() {
        for (String days : new String[] {"0", "-1", "7y", "1.000", "99999999999"}) {
            assertThatThrownBy(() -> withDays(days)).hasMessageContainingAll("WAYBILL_AUDIT_MAX_DAYS", days);
        }
    }
}
