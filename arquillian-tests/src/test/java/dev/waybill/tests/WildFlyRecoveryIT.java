package dev.waybill.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.jms.WaybillConnectionFactory;
import dev.waybill.tests.samples.harbour.Harbour;
import dev.waybill.tests.support.Client;
import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.Snapshot;
import dev.waybill.tests.support.WildFly;
import dev.waybill.tests.support.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.EmptyAsset;
import org.jboss.shrinkwrap.api.spec.EnterpriseArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** A user's EAR beside the stand-alone adapter, on a WildFly that has its own broker too, through a crash. */
@Tag("slow")
class WildFlyRecoveryIT {
    private static final String NO_RESOURCE_FOR_A_DECISION = "ARJUNA016038";

    private final WildFly server = new WildFly().set("WILDFLY_CONFIG", "standalone-full.xml");
    private final Path store = server.data().resolve("store");

    @AfterEach
    void stop() {
        server.close();
    }

    @Test
    void wildFlyFinishesInboundAndOutboundBranchesEvenAfterStartsWithoutTheirStore() throws Exception {
        WebArchive war = ShrinkWrap.create(WebArchive.class, "harbour.war")
                .addPackage(Harbour.class.getPackage())
                .addAsWebInfResource(EmptyAsset.INSTANCE, "beans.xml");
        String ear = Workspace.export(
                        ShrinkWrap.create(EnterpriseArchive.class, "port.ear").addAsModule(war))
                .toString();
        server.setUp("adapter", ear).awaitSuccess();
        String setUpOnce = Files.readString(server.configuration());
        server.setUp("adapter", ear).awaitSuccess();
        assertThat(server.configuration()).hasContent(setUpOnce).content().contains("node-identifier=\"waybill-");

        server.start();
        killWithFourBranchesPrepared();
        assertThat(Snapshot.inDoubtInWaybill(store)).hasSize(4);
        List<Path> decisions = server.loggedDecisions();
        assertThat(decisions).hasSize(2);
        assertThat(server.setUp("adapter").awaitFailure()).contains("after a crash, start it first");

        try (var holder = new WaybillConnectionFactory("waybill:file:" + store)) {
            holder.createConnection().close();
            assertThat(server.startWithErrors()).contains("locked by another process");
            stopAfterRecoveryHasLookedFor(decisions);
        }
        server.set("WAYBILL_DATA", Workspace.newFolder("wrong").toString()).start();
        stopAfterRecoveryHasLookedFor(decisions);

        server.set("WAYBILL_DATA", null).start();

        await().atMost(Command.PATIENCE)
                .untilAsserted(() -> assertThat(get("/landed")).isEqualTo("[in-commit#1, in-prepare#2, out-commit]"));
        assertThat(get("/depth?text=arrivals")).isEqualTo("0");
        server.close();
        assertThat(Snapshot.inDoubtInWaybill(store)).isEmpty();
    }

    private void killWithFourBranchesPrepared() {
        for (String step : List.of("prepare", "commit")) {
            get("/inbound?text=in-" + step);
            server.command().awaitOutput("stalled in-" + step);
            var unused = CompletableFuture.runAsync(
                    () -> get("/outbound?text=out-" + step), task -> new Thread(task).start());
            server.command().awaitOutput("stalled out-" + step);
        }
        assertThat(get("/landed")).isEqualTo("[]");
        server.kill();
    }

    private void stopAfterRecoveryHasLookedFor(List<Path> decisions) {
        await().atMost(Command.PATIENCE)
                .until(() -> server.command()
                                .output()
                                .lines()
                                .filter(line ->
                                        line.contains(NO_RESOURCE_FOR_A_DECISION) && line.contains("eis_name=waybill:"))
                                .count()
                        >= decisions.size());
        server.close();
        assertThat(server.loggedDecisions()).containsExactlyInAnyOrderElementsOf(decisions);
    }

    private String get(String path) {
        return new Client(server.address()).get("/harbour" + path).expect(200).body();
    }
}
