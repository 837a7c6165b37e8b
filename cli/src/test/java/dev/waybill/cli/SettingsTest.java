package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SettingsTest {
    @Test
    void aBlankSettingIsUnset() throws StartFailure {
        Settings settings = read(Map.of("WAYBILL_PORT", "", "WAYBILL_DATA", " ", "WAYBILL_DATASOURCE_SHOP_URL", ""));

        assertThat(settings).isEqualTo(read(Map.of()));
        assertThat(settings.listener().port()).isEqualTo(8080);
        assertThat(settings.data()).isEqualTo(Path.of("data").toAbsolutePath());
        assertThat(settings.storeUrl()).isEmpty();
        assertThat(settings.users()).isEmpty();
    }

    @Test
    void spacesAndLineEndsAroundAValueAreIgnored() throws StartFailure {
        assertThat(read(Map.of("WAYBILL_PORT", " 9090\r")).listener().port()).isEqualTo(9090);
    }

    @Test
    void aSystemPropertyBeatsTheEnvironment() throws StartFailure {
        Properties properties = new Properties();
        properties.setProperty("waybill.port", "1234");

        assertThat(Settings.read(properties, Map.of("WAYBILL_PORT", "9090"))
                        .listener()
                        .port())
                .isEqualTo(1234);
    }

    @Test
    void theCardsAddressIsTheListenersUnlessOthersCannotUseThat() throws StartFailure {
        assertThat(read(Map.of()).address()).isEqualTo("http://127.0.0.1:8080");
        assertThat(read(Map.of("WAYBILL_BIND", "localhost")).address()).isEqualTo("http://localhost:8080");
        assertThat(read(Map.of("WAYBILL_ADDRESS", "https://mq.test")).address()).isEqualTo("https://mq.test");
        assertThat(read(Map.of("WAYBILL_BIND", "0.0.0.0", "WAYBILL_BEHIND_PROXY", "true"))
                        .address())
                .isEmpty();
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

    @Test
    void driversAreJarsOrFoldersInAListOrAClassPath(@TempDir Path folder) throws Exception {
        Path jar = Files.createFile(folder.resolve("my driver.jar"));
        Files.createFile(folder.resolve("README"));

        for (String list : List.of(jar + " ,", folder + File.pathSeparator, folder + "/*", folder + "/*.jar")) {
            assertThat(read(Map.of("WAYBILL_JDBC_DRIVERS", list)).drivers()).containsExactly(jar);
        }
        assertThatThrownBy(() -> read(Map.of("WAYBILL_JDBC_DRIVERS", folder + "/other.jar")))
                .hasMessageContainingAll("WAYBILL_JDBC_DRIVERS", "other.jar");
    }

    @ParameterizedTest
    @ValueSource(strings = {"java:app/jms/a", "jms/a jms/b", "jms/a=", "=a", "jms/a=x,jms/a=y"})
    void aQueueThatCannotBeBoundIsRefused(String queues) {
        assertThatThrownBy(() -> read(Map.of("WAYBILL_JMS_QUEUES", queues))).hasMessageContaining("WAYBILL_JMS_QUEUES");
    }

    private static Settings read(Map<String, String> environment) throws StartFailure {
        return Settings.read(new Properties(), environment);
    }
}
