package dev.waybill.tests;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.sun.net.httpserver.HttpServer;
import dev.waybill.tests.samples.triggered.Pager;
import dev.waybill.tests.samples.triggered.Paging;
import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.Footprint;
import dev.waybill.tests.support.PayaraDomain;
import dev.waybill.tests.support.WaybillServe;
import dev.waybill.tests.support.WildFly;
import dev.waybill.tests.support.Workspace;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.EnterpriseArchive;
import org.jboss.shrinkwrap.api.spec.JavaArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** Triggers in the shapes that {@link AdapterContract}'s one WAR does not have. */
@Tag("slow")
class TriggersIT {
    @Test
    void aWebhookIsOneThatTheServerListsAndNeverAnApplicationsFile() throws IOException {
        List<String> posts = new CopyOnWriteArrayList<>();
        HttpServer host = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        host.createContext("/", exchange -> {
            posts.add(exchange.getRequestURI() + " "
                    + new String(exchange.getRequestBody().readAllBytes(), UTF_8));
            exchange.sendResponseHeaders(204, -1);
            exchange.close();
        });
        host.start();
        String url = "http://127.0.0.1:" + host.getAddress().getPort();
        Path war = Workspace.export(war().addClasses(Paging.beans())
                .addAsResource(
                        new StringAsset("waybill.webhook.crm.url=" + url + "/own"),
                        "META-INF/microprofile-config.properties"));

        try (WaybillServe server = WaybillServe.with("--deploy", war.toString())
                .set("WAYBILL_WEBHOOK_CRM_URL", url + "/listed")
                .set("WAYBILL_WEBHOOK_CRM_ALLOW", "app:desk")
                .started()) {
            new Paging(server, "desk").get("webhook=crm");

            await().atMost(Command.PATIENCE).until(() -> !posts.isEmpty());
            assertThat(posts.get(0)).startsWith("/listed {").contains("\"body\":\"hello early\"");
        } finally {
            host.stop(0);
        }
    }

    @Test
    void anEarsObserverFollowsRedeploysOnPayaraServerAndIsNotKept() throws IOException {
        try (PayaraDomain domain = PayaraDomain.created("--stand-alone")) {
            Path ear = Workspace.export(ear());
            var paging = new Paging(domain, "desk");
            domain.start();
            // It has no MDB and defines no resource, so Payara would not show it the adapter's classes.
            domain.asadmin("set", "server.connector-service.property.desk=waybill")
                    .awaitSuccess();
            domain.deploy(ear);
            paging.assertItsObserverHandlesMessages();

            for (int redeploy = 0; redeploy < 3; redeploy++) {
                domain.deploy(ear);
            }

            paging.awaitPages("early", "late", "early", "early", "early");
            await().atMost(Command.PATIENCE)
                    .untilAsserted(
                            () -> assertThat(Footprint.of(domain, Pager.class).applicationCopies())
                                    .hasSize(1));
        }
    }

    @Test
    void anEarThatHoldsTheAdapterOnWildFly() {
        Path ear = Workspace.export(ear().addAsModule(
                        Workspace.distribution().resolve("deploy/waybill.rar").toFile()));
        try (WildFly server = WildFly.withOwnEar(ear)) {
            server.start();

            new Paging(server, "desk").assertItsObserverHandlesMessages();
        }
    }

    @Test
    void anEarBesideTheAdapterOnWildFly() {
        try (WildFly server = WildFly.withAdapterBeside(Workspace.export(ear()))) {
            server.start();

            new Paging(server, "desk").assertItsObserverHandlesMessages();
        }
    }

    private static WebArchive war() {
        return ShrinkWrap.create(WebArchive.class, "desk.war")
                .addClass(Paging.SERVLET)
                .addAsWebInfResource(new StringAsset(""), "beans.xml");
    }

    private static EnterpriseArchive ear() {
        return ShrinkWrap.create(EnterpriseArchive.class, "desk.ear")
                .addAsModule(ShrinkWrap.create(JavaArchive.class, "beans.jar").addClasses(Paging.beans()))
                .addAsModule(war());
    }
}
