package dev.waybill.insurance.service;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.insurance.domain.Denied;
import jakarta.persistence.PessimisticLockException;
import java.sql.SQLException;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecordsTest {
    @ParameterizedTest
    @CsvSource({"HYT00,BUSY", "55P03,BUSY", "08006,DATABASE_DOWN", "90020,DATABASE_DOWN", ",DATABASE_DOWN"})
    void onlyALockTimeoutMeansThatTheRecordIsInUse(String sqlState, Denied.Why why) {
        Denied denied = Records.lockRefused(new PessimisticLockException(new SQLException("1 Secret St", sqlState)));

        assertThat(denied.why()).isEqualTo(why);
        assertThat(denied).hasNoCause().hasMessageNotContaining("Secret");
    }
}
