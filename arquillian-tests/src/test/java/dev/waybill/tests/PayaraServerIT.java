package dev.waybill.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.jms.WaybillConnectionFactory;
import dev.waybill.tests.support.PayaraDomain;
import dev.waybill.tests.support.Workload;
import dev.waybill.tests.support.Workspace;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.EnterpriseArchive;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** {@code waybill.ear} on a Payara Server domain. */
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class PayaraServerIT extends AddressChangeFlow {
    @Deployment(testable = false)
    static EnterpriseArchive waybill() {
        return ShrinkWrap.createFromZipFile(
                EnterpriseArchive.class,
                Workspace.distribution().resolve("deploy/waybill.ear").toFile());
    }

    @Test
    void theDomainListensOnLoopbackOnly() {
        assertThat(server.listeners())
                .containsExactlyInAnyOrder(
                        "127.0.0.1:" + server.port(), "127.0.0.1:" + ((PayaraDomain) server).adminPort());
    }

    @Test
    @Order(Integer.MAX_VALUE) // It ends with the domain stopped.
    void everyChangeFinishesOnceAfterAKillAndAFailedStart() throws Exception {
        Workload workload = Workload.startOn(server);
        workload.killBetweenTwoCommits(server);

        try (var holder =
                new WaybillConnectionFactory("waybill:file:" + server.data().resolve("store"))) {
            holder.createConnection().close();
            assertThat(server.launch().awaitFailure()).contains("locked by another process", "log untouched");
        }
        server.start();

        theDomainListensOnLoopbackOnly();
        workload.assertFinishesOn(server);
    }
}
