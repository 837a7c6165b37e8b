package dev.waybill.jms;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.Keys;
import jakarta.jms.JMSException;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.MapMessage;
import jakarta.jms.Message;
import jakarta.jms.Queue;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Protection as a JMS program meets it. */
class ProtectedQueuesTest extends EmbeddedTestBase {
    private static final QueueSettings ENCRYPTED = QueueSettings.defaults().withEncryption(true);

    @Test
    void settingsAloneProtectAMessageAndTheSignerDoesNotTravelOn() throws JMSException {
        Waybill.of(factory)
                .declareQueue("orders", ENCRYPTED.withRequiredSignature(true).withRecipients(Set.of("system:owner")));
        MapMessage sent = session.createMapMessage();
        sent.setInt("amount", 100);
        sent.setStringProperty("region", "west");
        session.createProducer(ORDERS).send(sent);
        restart();

        Message received = session.createConsumer(ORDERS, "region = 'west'").receiveNoWait();
        assertThat((Object) received.getBody(Map.class)).isEqualTo(Map.of("amount", 100));
        assertThat(received.getStringProperty(Keys.SIGNER)).isEqualTo("system:owner");
        assertThat(received.propertyExists(Keys.ENVELOPED)).isFalse();

        Queue open = new WaybillQueue("open");
        session.createProducer(open).send(received);
        assertThat(session.createConsumer(open).receiveNoWait().propertyExists(Keys.SIGNER))
                .isFalse();
    }

    @Test
    void keysAreInsideTheStoresFolderOrBesideOneThatIsCalledStore(@TempDir Path data) throws IOException {
        Waybill.of(factory).declareQueue("orders", ENCRYPTED);
        assertThat(folder.resolve("keys/waybill.p12")).exists();

        String url = "waybill:file:" + data.resolve("store");
        try (var other = new WaybillConnectionFactory(url)) {
            Waybill.of(other).declareQueue("orders", ENCRYPTED);
        }
        Files.move(data.resolve("keys"), data.resolve("moved"));
        assertThatThrownBy(() -> new WaybillConnectionFactory(url))
                .isInstanceOf(JMSRuntimeException.class)
                .hasMessageContainingAll("master-", data.resolve("keys").toString());
        Files.move(data.resolve("moved"), data.resolve("keys"));
        new WaybillConnectionFactory(url).close();
    }
}
