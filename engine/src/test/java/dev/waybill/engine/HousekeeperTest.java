package dev.waybill.engine;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HousekeeperTest {
    @ParameterizedTest
    @CsvSource({"STORE_DAMAGED, 1", "STORE_UNAVAILABLE, 0", "OUTCOME_UNKNOWN, 0"})
    void aFailedChoreHoldsUpTheRestOnlyIfTheStoreIsAway(ErrorCode code, int laterSteps) {
        var failure = new WaybillException(code, "Injected");
        var steps = new AtomicInteger();
        var housekeeper = new Housekeeper(List.of(
                () -> {
                    throw failure;
                },
                Housekeeper.brief(steps::incrementAndGet)));

        assertThatThrownBy(housekeeper::step).isSameAs(failure);
        assertThat(steps).hasValue(laterSteps);
    }
}
