package dev.waybill.insurance.domain;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.HashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class FormTest {
    @ParameterizedTest
    @CsvSource({
        "ca,CA",
        "' CA ',CA",
        "California,CA",
        "CALIFORNIA,CA",
        "'new  york',NY",
        "N.Y.,NY",
        "'Washington, D.C.',DC",
        "Washington,WA",
        "Hawai'i,HI",
        "ＣＡ,CA",
        "puerto rico,PR"
    })
    void everySpellingOfAStateIsOneState(String typed, String code) {
        assertThat(address("state", typed).state()).isEqualTo(code);
    }

    @ParameterizedTest
    @ValueSource(strings = {"02134-1420", "021341420", "02134 1420", " 02134 - 1420 ", "02134–1420", "02134+1420"})
    void zipPlusFourHasOneForm(String typed) {
        assertThat(address("zip", typed).zip()).isEqualTo("02134-1420");
    }

    @ParameterizedTest
    @ValueSource(strings = {"12 Rue de l’Église", "東京通り 5", "שדרות 7", "<b>1</b> & \"Co\""})
    void aStreetMayBeInAnyScript(String street) {
        assertThat(address("street", street).street()).isEqualTo(street);
    }

    @Test
    void spacesLineEndsAndAccentsAreTidied() {
        assertThat(address("street", "\uFEFF 1\u00A0 Cafe\u0301 Row\r\nApt\t4 ").street())
                .isEqualTo("1 Café Row Apt 4");
        assertThat(new Form(Map.of("memberId", " m 1001 ")).memberId()).isEqualTo("M1001");
        assertThat(References.tidy(" k7m4 9qxd")).isEqualTo("K7M4-9QXD");
    }

    @ParameterizedTest
    @CsvSource({
        "zip,9410",
        "street,\u200D",
        "city,...",
        "zip,94105-",
        "zip,94105-12",
        "zip,ABCDE",
        "state,Carolina",
        "state,XX",
        "city,'  '",
        "street,a\u0007b",
        "street,a\u202Eb",
        "memberId,M1/../x"
    })
    void aBadFieldGetsTheOnlyMessage(String field, String typed) {
        assertThat(errors(form(field, typed))).containsOnlyKeys(field);
    }

    @Test
    void textPastItsLimitIsRefused() {
        assertThat(address("street", "x".repeat(120)).street()).hasSize(120);
        assertThat(errors(form("street", "x".repeat(121))).get("street")).contains("at most 120");
    }

    @Test
    void everyMissingFieldIsNamedAtOnce() {
        assertThat(errors(new Form(Map.of())).keySet()).containsExactly("memberId", "street", "city", "state", "zip");
    }

    private static Form form(String field, String typed) {
        Map<String, String> fields = new HashMap<>(
                Map.of("memberId", "M1001", "street", "1 Main St", "city", "Reno", "state", "NV", "zip", "89501"));
        fields.put(field, typed);
        return new Form(fields);
    }

    private static Address address(String field, String typed) {
        Form form = form(field, typed);
        Address address = form.address();
        form.check();
        return address;
    }

    private static Map<String, String> errors(Form form) {
        form.memberId();
        form.address();
        return catchThrowableOfType(InvalidFields.class, form::check).messages();
    }
}
