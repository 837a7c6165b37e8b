package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.entry;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class DataSourceSettingsTest {
    private static final String SHOP = "WAYBILL_DATASOURCE_MY_SHOP_";
    private static final String URL = "jdbc:postgresql://localhost:5432/shop?user=jo@example";

    private final Properties properties = new Properties();
    private final Map<String, String> environment = new HashMap<>(Map.of(SHOP + "URL", " " + URL + "\r"));

    @Test
    void aUrlIsEnough() throws StartFailure {
        assertThat(read())
                .containsExactly(new DataSourceSettings(
                        "MY_SHOP",
                        "org.postgresql.xa.PGXADataSource",
                        List.of("jdbc/my_shop"),
                        32,
                        Map.of("URL", URL)));
    }

    @Test
    void aPasswordKeepsItsSpacesAndIsNeverPrinted() throws StartFailure {
        environment.put(SHOP + "PASSWORD", " s3cret \r\n");

        assertThat(read().get(0).properties()).contains(entry("PASSWORD", " s3cret "));
        assertThat(Settings.read(properties, environment).toString()).doesNotContain("s3cret");
    }

    @Test
    void aPasswordCanBeInAFileButNotInBoth(@TempDir Path folder) throws Exception {
        Path file = Files.writeString(folder.resolve("secret"), "s3cret\n");
        environment.put(SHOP + "PASSWORD_FILE", file.toString());
        assertThat(read().get(0).properties()).containsOnly(entry("URL", URL), entry("PASSWORD", "s3cret"));

        environment.put(SHOP + "PASSWORD", "other");
        assertThatThrownBy(this::read).hasMessageContaining("not both");
    }

    @Test
    void aSystemPropertyWinsButMayHoldNoPassword() throws StartFailure {
        environment.put(SHOP + "POOL_SIZE", "5");
        properties.setProperty("waybill.datasource.my-shop.pool.size", "7");
        assertThat(read().get(0).poolSize()).isEqualTo(7);

        properties.setProperty("waybill.datasource.my-shop.password", "s3cret");
        assertThatThrownBy(this::read).hasMessageContaining(SHOP + "PASSWORD").hasMessageNotContaining("s3cret");
    }

    @Test
    void aDriversPropertyMayEndLikeASetting() throws StartFailure {
        environment.put(SHOP + "PROPERTY_SSL_PASSWORD", "key");

        assertThat(read())
                .singleElement()
                .satisfies(source -> assertThat(source.properties()).contains(entry("PROPERTY_SSL_PASSWORD", "key")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jdbc:postgresql://localhost/shop?user=jo&password=s3cret",
                "jdbc:sqlserver://localhost;Password = s3cret",
                "jdbc:mysql://jo:s3cret@localhost/shop",
                "jdbc:oracle:thin:jo/s3cret@localhost:1521/shop"
            })
    void aPasswordInAUrlIsRefusedWithoutRepeatingIt(String url) {
        environment.put(SHOP + "URL", url);

        assertThatThrownBy(this::read).hasMessageContaining(SHOP + "PASSWORD").hasMessageNotContaining("s3cret");
    }

    @ParameterizedTest
    @CsvSource({
        "USERNAME, jo, USERNAME is no setting",
        "URL, postgres://localhost/shop, URL to a JDBC URL",
        "URL, jdbc:db2://localhost/shop, CLASS to the XADataSource class",
        "POOL_SIZE, 0, POOL_SIZE must be a number",
        "JNDI, jdbc/a jdbc/b, JNDI has",
        "PASSWORD_FILE, no-such-file, PASSWORD_FILE"
    })
    void aWrongSettingIsNamed(String ending, String value, String words) {
        environment.put(SHOP + ending, value);

        assertThatThrownBy(this::read).hasMessageContaining(SHOP + words);
    }

    @Test
    void onlyOneDataSourceCanBeTheDefault() throws StartFailure {
        environment.put("WAYBILL_DATASOURCE_DEFAULT_URL", URL);
        assertThat(read().get(0).jndiNames()).containsExactly("jdbc/__default");

        environment.put(SHOP + "JNDI", "jdbc/shop, java:comp/DefaultDataSource");
        assertThatThrownBy(this::read).hasMessageContainingAll("DEFAULT and MY_SHOP", "jdbc/__default");
    }

    private List<DataSourceSettings> read() throws StartFailure {
        return Settings.read(properties, environment).dataSources();
    }
}
