package dev.waybill.insurance.service;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.List;
import org.junit.jupiter.api.Test;

class SettingsTest {
    @Test
    void aSwitchTakesTheUsualSpellingsAndRefusesAnyOther() {
        assertThat(List.of("TRUE", "yes", "1", "On")).allMatch(value -> Settings.isOn("waybill.demo", value));
        assertThat(List.of("False", "no", "0", "off")).noneMatch(value -> Settings.isOn("waybill.demo", value));
        assertThatThrownBy(() -> Settings.isOn("waybill.demo", "ture")).hasMessageContaining("waybill.demo");
    }

    @Test
    void onlyAHostOnThisMachineIsCalledInClear() {
        for (String url :
                List.of("https://host.example/a", "http://127.0.0.1:81/a", "HTTP://localhost", "http://[::1]:81")) {
            assertThat(Settings.httpUrl("insurance.health.url", url)).hasToString(url);
        }
        for (String url : List.of("http://host.example", "http://127.0.0.1.example/a", "http://localhost.example")) {
            assertThatThrownBy(() -> Settings.httpUrl("insurance.health.url", url))
                    .hasMessageContaining("insurance.health.url must begin with https://");
        }
    }
}
