package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;

class ServerLogTest {
    @Test
    void noneOfWaybillsOwnPartsPassesForAnApplication() {
        assertThat(List.of("adapter", "cdi", "console", "door", "engine", "signin", "store", "tls"))
                .noneMatch(part -> ServerLog.isApplications("dev.waybill." + part + ".Some"));
        assertThat(List.of("dev.waybill.insurance.Orders", "com.example.Orders"))
                .allMatch(ServerLog::isApplications);
    }
}
