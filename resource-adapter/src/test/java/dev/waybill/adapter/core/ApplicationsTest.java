package dev.waybill.adapter.core;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ApplicationsTest {
    @ParameterizedTest
    @CsvSource({
        "shop, shop",
        "shop-1.2, shop",
        "shop-1.0-SNAPSHOT, shop",
        "shop-2-SNAPSHOT, shop",
        "shop_v3.1.4.Final, shop",
        "shop-2, shop-2",
        "shop-1.0-admin, shop-1.0-admin",
        "shop-2.0.0-rc.1, shop",
        "b2b-shop-1.0, b2b-shop",
        "-1.0, -1.0"
    })
    void anApplicationIsTheSameInEveryVersion(String deployedAs, String name) {
        assertThat(Applications.named(deployedAs)).hasToString("app:" + name);
    }
}
