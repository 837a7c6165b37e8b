package dev.waybill.store.postgres;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LocationTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            //db.example.com/shop?user=queues         | require
            //127.0.0.1:5432,db2:5432/shop            | require
            //127.0.0.1.example.com/shop              | require
            //db.example.com/shop?sslmode=disable     | disable
            //db.example.com/shop?sslmode=verify-full | verify-full
            //db.example.com/shop?ssl=true            |
            //LocalHost:5432,127.0.0.1,[::1]:5433/shop |
            """)
    void beyondThisMachineItNeedsTlsUnlessTheUrlChooses(String location, String sslMode) {
        assertThat(Location.parse(location).source().getSslMode()).isEqualTo(sslMode);
    }
}
