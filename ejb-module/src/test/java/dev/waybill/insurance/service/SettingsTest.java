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
}
