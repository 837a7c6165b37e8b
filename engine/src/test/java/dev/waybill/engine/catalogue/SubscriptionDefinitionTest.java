package dev.waybill.engine.catalogue;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.engine.message.Address;
import dev.waybill.engine.selector.Selector;
import java.util.HexFormat;
import org.junit.jupiter.api.Test;

class SubscriptionDefinitionTest {
    private static final String KEY = "subscriber/4/news/eu";

    /** As the releases before targets wrote it. */
    private static final byte[] FORMAT_1 = HexFormat.of()
            .parseHex("01" + "0000000000000007" + "00000005544f504943" + "000000046e657773" + "00" + "000000026575"
                    + "01" + "0000000561203d2031" + "00" + "000000086170703a73686f70");

    private static final Subscription TERMS = new Subscription(
            Address.topic("news"), new SubscriptionName(null, "eu"), true, true, Selector.parse("a = 1"), null);

    @Test
    void oneWithNoTargetKeepsTheFirstFormat() {
        var plain = new SubscriptionDefinition(7, TERMS, "app:shop", true, null);

        assertThat(SubscriptionDefinition.decode(KEY, FORMAT_1)).isEqualTo(plain);
        assertThat(plain.encode()).isEqualTo(FORMAT_1);
    }

    @Test
    void aTargetTakesTheSecondWhichAnEarlierReleaseRefuses() {
        var targeted = new SubscriptionDefinition(7, TERMS, "app:shop", true, "orders@central");

        assertThat(targeted.encode()[0]).isEqualTo((byte) 2);
        assertThat(SubscriptionDefinition.decode(KEY, targeted.encode())).isEqualTo(targeted);
    }
}
