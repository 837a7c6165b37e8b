package dev.waybill.jms;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import javax.naming.Referenceable;
import javax.naming.spi.NamingManager;
import org.junit.jupiter.api.Test;

class DestinationReferencesTest {
    @Test
    void jndiRebuildsAQueueOrATopicFromItsReference() throws Exception {
        for (Referenceable destination : List.of(new WaybillQueue("orders"), new WaybillTopic("orders"))) {
            assertThat(NamingManager.getObjectInstance(destination.getReference(), null, null, null))
                    .isEqualTo(destination);
        }
    }
}
