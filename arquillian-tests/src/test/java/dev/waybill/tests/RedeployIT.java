package dev.waybill.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.tests.samples.domain.Shop;
import dev.waybill.tests.samples.domain.ShopArchives;
import dev.waybill.tests.support.Client;
import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.Footprint;
import dev.waybill.tests.support.PayaraDomain;
import dev.waybill.tests.support.Workspace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** Twenty redeploys on Payara Server, while orders come in and two MDBs pass them on. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class RedeployIT {
    private static final int REDEPLOYS = 20;
    private static final int ORDERS_BETWEEN = 25;

    private static PayaraDomain domain;
    private static Client http;

    @BeforeAll
    static void start() {
        domain = PayaraDomain.created("--stand-alone");
        http = new Client(domain.address());
        domain.start();
        assertThat(domain.transactionLog().resolve("control"))
                .as("the log, before transactions can race to create it")
                .exists();
    }

    @AfterAll
    static void stop() {
        domain.close();
    }

    @Test
    @Order(1)
    void anApplicationBesideTheAdapter() throws IOException {
        redeployUnderLoad(Workspace.export(ShopArchives.war()));
    }

    @Test
    @Order(2)
    void anEarThatEmbedsTheAdapter() throws IOException {
        domain.asadmin("undeploy", "shop").awaitSuccess();
        domain.asadmin("undeploy", "waybill").awaitSuccess();

        redeployUnderLoad(Workspace.export(ShopArchives.ear()
                .addAsModule(
                        Workspace.distribution().resolve("deploy/waybill.rar").toFile())));
    }

    private static void redeployUnderLoad(Path archive) throws IOException {
        Set<String> accepted = ConcurrentHashMap.newKeySet();
        AtomicBoolean ordering = new AtomicBoolean(true);
        domain.deploy(archive);
        Footprint before = Footprint.of(domain, Shop.class);
        CompletableFuture<Void> customer = CompletableFuture.runAsync(() -> order(ordering, accepted));
        try {
            for (int redeploy = 0; redeploy < REDEPLOYS; redeploy++) {
                awaitMore(accepted);
                domain.deploy(archive);
            }
            awaitMore(accepted);
        } finally {
            ordering.set(false);
            customer.join();
        }

        List<String> shipped = new ArrayList<>();
        await().atMost(Command.PATIENCE).untilAsserted(() -> {
            http.get("/shop/orders").expect(200).body().lines().forEach(shipped::add);
            assertThat(Set.copyOf(shipped).containsAll(accepted))
                    .as("%d shipped of %d", shipped.size(), accepted.size())
                    .isTrue();
        });
        assertThat(shipped).doesNotHaveDuplicates();
        // The native library and its threads are the JVM's, however often the adapter has loaded.
        assertThat(before.nativeLibraries()).isOne();
        assertThat(before.engineCopies()).isNotEmpty();
        assertThat(before.locks()).isPositive();
        await().atMost(Command.PATIENCE).untilAsserted(() -> {
            Footprint after = Footprint.of(domain, Shop.class);
            assertThat(after.applicationCopies()).hasSize(1);
            assertThat(after.adapterCopies()).hasSameSizeAs(before.adapterCopies());
            assertThat(after.engineCopies()).hasSameSizeAs(before.engineCopies());
            assertThat(after)
                    .usingRecursiveComparison()
                    .ignoringFields("applicationCopies", "adapterCopies", "engineCopies")
                    .isEqualTo(before);
        });
    }

    private static void awaitMore(Set<String> accepted) {
        int enough = accepted.size() + ORDERS_BETWEEN;
        await().pollInterval(Duration.ofMillis(10)).atMost(Command.PATIENCE).until(() -> accepted.size() >= enough);
    }

    private static void order(AtomicBoolean ordering, Set<String> accepted) {
        for (int number = 0; ordering.get(); number++) {
            try {
                if (http.send("POST", "/shop/orders?order=" + number, null).status() == 202) {
                    accepted.add(Integer.toString(number));
                    continue;
                }
            } catch (UncheckedIOException noAnswer) {
                // It may or may not be shipped.
            }
            LockSupport.parkNanos(Duration.ofMillis(20).toNanos());
        }
    }
}
