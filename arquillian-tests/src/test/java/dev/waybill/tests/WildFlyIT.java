package dev.waybill.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.tests.containers.DistributionContainer;
import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.WildFly;
import dev.waybill.tests.support.Workload;
import dev.waybill.tests.support.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.spec.EnterpriseArchive;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** The same {@code waybill.ear} on WildFly. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class WildFlyIT extends AddressChangeFlow {
    @Deployment(name = DistributionContainer.ON_WILDFLY, testable = false)
    static EnterpriseArchive waybill() {
        return ShrinkWrap.createFromZipFile(
                EnterpriseArchive.class,
                Workspace.distribution().resolve("deploy/waybill.ear").toFile());
    }

    @Test
    void theServerListensOnLoopbackOnly() {
        assertThat(server.listeners())
                .containsExactlyInAnyOrderElementsOf(wildFly().stockListeners());
    }

    @Test
    void theSetUpLeavesARunningServerAlone() throws Exception {
        String before = Files.readString(wildFly().configuration());

        assertThat(wildFly().setUp("adapter").awaitFailure()).contains("WildFly is running");

        assertThat(wildFly().configuration()).hasContent(before);
    }

    @Test
    @Order(Integer.MAX_VALUE) // It ends with the server stopped.
    void everyChangeFinishesOnceAfterAKillAndAPlainStart() throws Exception {
        Workload workload = Workload.startOn(server);
        workload.killBetweenTwoCommits(server);
        List<Path> decisions = wildFly().loggedDecisions();
        assertThat(decisions).isNotEmpty();

        server.start();

        await("the log lets go of what is finished")
                .atMost(Command.PATIENCE)
                .until(() -> decisions.stream().noneMatch(Files::exists));
        workload.awaitRecoveryOn(server);
        workload.assertFinishesOn(server);
    }

    private WildFly wildFly() {
        return (WildFly) server;
    }
}
