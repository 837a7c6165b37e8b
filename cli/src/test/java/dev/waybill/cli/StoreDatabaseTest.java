package dev.waybill.cli;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class StoreDatabaseTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            //db.example.com/shop?user=queues          | true
            //127.0.0.1:5432,db2:5432/shop             | true
            //127.0.0.1.example.com/shop               | true
            //db.example.com/shop?sslmode=disable      | false
            //db.example.com/shop?user=queues&ssl=true | false
            //LocalHost:5432,127.0.0.1,[::1]:5433/shop | false
            """)
    void beyondThisMachineItNeedsTlsUnlessTheUrlChooses(String location, boolean required) throws StartFailure {
        String url = StoreDatabase.forInsurance(
                        "waybill:postgresql:" + location, new SettingSources(new Properties(), Map.of()))
                .orElseThrow()
                .properties()
                .get("URL");

        assertThat(url.contains("sslmode=require")).as(url).isEqualTo(required);
    }
}
