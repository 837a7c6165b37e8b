package dev.waybill.jms.webhook;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.WaybillException;
import dev.waybill.engine.trigger.Webhook;
import java.util.HashMap;
import java.util.Map;
import java.util.Properties;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Reading the settings opens no connection. */
class WebhookSettingsTest {
    @Test
    void variablesAndPropertiesSpellOneWebhook() {
        var properties = new Properties();
        properties.setProperty("waybill.webhook.crm-eu.allow", " App:Shop ,group:ops,");
        Map<String, String> environment = Map.of(
                "WAYBILL_WEBHOOK_CRM_EU_URL", " https://localhost/hook\n",
                "WAYBILL_WEBHOOK_CRM_EU_ALLOW", "app:other",
                "WAYBILL_WEBHOOK_UNUSED_URL", "",
                "WAYBILL_PORT", "8080");

        try (var webhooks = new Webhooks(environment, properties)) {
            assertThat(webhooks.all()).map(Webhook::name).containsExactly("crm-eu");
            assertThat(webhooks.all().get(0).allowed()).containsExactlyInAnyOrder("app:shop", "group:ops");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            SECERT      | hush-hush-hush-hush          | 'WAYBILL_WEBHOOK_CRM_SECERT' is no setting
            URL         | ''                           | WAYBILL_WEBHOOK_CRM_URL must begin with https://
            URL         | http://crm.invalid/hush      | Only loopback may use http://
            URL         | file:///hush                 | must begin with https://
            URL         | https://localhost/hush hush  | is no URL
            URL         | https://localhost:99999/hush | port
            URL         | https://me:hush@localhost/   | cannot hold a user
            SECRET      | hush                         | at least 16 characters
            TOKEN       | Bearer hush                  | no 'Bearer'
            TOKEN_FILE  | no-such-file                 | which WAYBILL_WEBHOOK_CRM_TOKEN_FILE names
            TIMEOUT     | 10                           | a whole number and a unit
            TIMEOUT     | 0                            | from 1ms to 5m
            """)
    void aMistakeIsNamedWithoutItsSecret(String setting, String value, String error) {
        Map<String, String> environment = new HashMap<>(
                Map.of("WAYBILL_WEBHOOK_CRM_URL", "https://localhost/", "WAYBILL_WEBHOOK_CRM_TIMEOUT", "1s"));
        environment.put("WAYBILL_WEBHOOK_CRM_" + setting, value);

        assertThatThrownBy(() -> new Webhooks(environment, new Properties()))
                .isInstanceOf(WaybillException.class)
                .hasMessageContaining(error)
                .hasMessageNotContaining("hush")
                .hasNoCause();
    }
}
