package dev.waybill.api.trigger;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.util.LinkedHashMap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class TriggerTest {
    @Test
    void oneRuleNeedsNoNumber() {
        assertThat(parse("queue= orders ; Mode= Peek; LABEL_CONTAINS=rush ; handler=pager"))
                .isEqualTo(Trigger.peeking("t", "orders", Rule.handler("pager").when(Condition.labelContains("rush"))));
    }

    @Test
    void rulesComeInTheOrderOfTheirNumbers() {
        Trigger parsed = parse("queue=orders; mode=receive; concurrency=4; enabled=no; rule.10.webhook=crm;"
                + "RULE_2_FORWARD=eu; rule.2.selector=region IS NULL; rule.2.bodyLacks=test");

        assertThat(parsed)
                .isEqualTo(Trigger.receiving(
                                "t",
                                "orders",
                                Rule.forward("eu")
                                        .when(Condition.bodyLacks("test"), Condition.selector("region IS NULL")),
                                Rule.webhook("crm"))
                        .withConcurrency(4)
                        .withEnabled(false));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            queue=q; mode=peek; handler=h; lable-contains=x    | no setting ' lable-contains'
            queue=q; mode=peek; handler=h; rule.1.queue=x      | no setting ' rule.1.queue'
            mode=peek; handler=h                               | needs a queue
            queue=q; handler=h                                 | peek or receive
            queue=q; mode=take; handler=h                      | peek or receive
            queue=q; mode=peek                                 | needs one of [handler, forward, webhook]
            queue=q; mode=peek; handler=h; forward=f           | A rule needs exactly one of
            queue=q; mode=peek; rule.1.handler=h; rule.2.selector=a | Rule 2 needs exactly one of
            queue=q; mode=peek; rule.1.handler=h; selector=a   | numbers them all
            queue=q; mode=peek; handler=h; HANDLER=i           | 'HANDLER' is given twice
            queue=q; mode=peek; handler=h; body-contains=      | body-contains is empty
            queue=q; mode=peek; handler=h; concurrency=0       | concurrency is 1 to 32
            queue=q; mode=peek; handler=h; concurrency=many    | concurrency needs a whole number
            queue=q; mode=peek; handler=h; enabled=maybe       | enabled needs true or false
            """)
    void aMistakeIsNamed(String settings, String error) {
        assertThatThrownBy(() -> parse(settings))
                .isInstanceOfSatisfying(
                        WaybillException.class, e -> assertThat(e.code()).isEqualTo(ErrorCode.INVALID_SETTING))
                .hasMessageContaining(error);
    }

    private static Trigger parse(String settings) {
        Map<String, String> map = new LinkedHashMap<>();
        for (String setting : settings.split(";", -1)) {
            String[] parts = setting.split("=", 2);
            map.put(parts[0], parts[1]);
        }
        return Trigger.parse("t", map);
    }
}
