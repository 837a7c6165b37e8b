package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    @Test
    void aBlankSettingIsUnset() throws StartFailure {
        assertThat(read(Map.of("WAYBILL_PORT", "", "WAYBILL_DATA", " ")))
                .isEqualTo(new Settings(8080, Path.of("data").toAbsolutePath(), "", ""));
    }

    @Test
    void spacesAndLineEndsAroundAValueAreIgnored() throws StartFailure {
        assertThat(read(Map.of("WAYBILL_PORT", " 9090\r")).port()).isEqualTo(9090);
    }

    @Test
    void aSystemPropertyBeatsTheEnvironment() throws StartFailure {
        Properties properties = new Properties();
        properties.setProperty("waybill.port", "1234");

        assertThat(Settings.read(properties, Map.of("WAYBILL_PORT", "9090")).port())
                .isEqualTo(1234);
    }

    @Test
    void aTildeIsTheHomeFolder() throws StartFailure {
        assertThat(read(Map.of("WAYBILL_DATA", "~/queues")).data())
                .isEqualTo(Path.of(System.getProperty("user.home"), "queues"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"0", "65536", "-1", "http", "80 80", "99999999999"})
    void aPortThatIsNoneIsNamed(String port) {
        assertThatThrownBy(() -> read(Map.of("WAYBILL_PORT", port))).hasMessageContainingAll("WAYBILL_PORT", port);
    }

    @ParameterizedTest
    @ValueSource(strings = {"a;b", "${home}", "c#", "100%", "[old]"})
    void aFolderThatTheServerWouldMisreadIsRefused(String folder) {
        assertThatThrownBy(() -> read(Map.of("WAYBILL_DATA", folder))).hasMessageContainingAll("WAYBILL_DATA", folder);
    }

    private static Settings read(Map<String, String> environment) throws StartFailure {
        return Settings.read(new Properties(), environment);
    }
}
