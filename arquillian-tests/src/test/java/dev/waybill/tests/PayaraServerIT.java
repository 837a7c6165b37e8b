package dev.waybill.tests;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.tests.samples.FailingStart;
import dev.waybill.tests.samples.bank.OnlyInjects;
import dev.waybill.tests.samples.domain.ShopArchives;
import dev.waybill.tests.support.Client;
import dev.waybill.tests.support.PayaraDomain;
import dev.waybill.tests.support.Workload;
import dev.waybill.tests.support.Workspace;
import jakarta.json.JsonObject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.jboss.arquillian.container.test.api.Deployment;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.EnterpriseArchive;
import org.jboss.shrinkwrap.api.spec.JavaArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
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
    void healthIsOpenAndSaysOnlyUpOrDown() {
        JsonObject health =
                new Client(server.address()).get("/health").expect(200).object();

        assertThat(health.getJsonArray("checks"))
                .extracting(Object::toString)
                .containsExactlyInAnyOrder(
                        "{\"name\":\"waybill-liveness\",\"status\":\"UP\",\"data\":{}}",
                        "{\"name\":\"waybill-readiness\",\"status\":\"UP\",\"data\":{}}",
                        "{\"name\":\"waybill-startup\",\"status\":\"UP\",\"data\":{}}");
    }

    @Test
    void theDomainListensOnLoopbackOnly() {
        assertThat(server.listeners())
                .containsExactlyInAnyOrder(
                        "127.0.0.1:" + server.port(), "127.0.0.1:" + ((PayaraDomain) server).adminPort());
    }

    @Test
    void theDomainMarksItsBranchesWithARandomName() {
        assertThat(((PayaraDomain) server).folder().resolve("config/domain.xml"))
                .content()
                .containsPattern("name=\"xa-servername\" value=\"[0-9a-f]{32}\"");
    }

    @Test
    void anEarThatFailsToStartLetsGoOfTheStore() {
        PayaraDomain domain = (PayaraDomain) server;
        Path broken = Workspace.export(ShrinkWrap.create(EnterpriseArchive.class, "broken.ear")
                .addAsModule(
                        Workspace.distribution().resolve("deploy/waybill.rar").toFile())
                .addAsModule(ShrinkWrap.create(JavaArchive.class, "shop.jar").addClass(FailingStart.class)));
        domain.asadmin("disable", "waybill").awaitSuccess();

        String refusal = domain.asadmin("deploy", broken.toString()).awaitFailure();
        domain.asadmin("enable", "waybill").awaitSuccess();

        assertThat(refusal).contains("FailingStart");
        Client agent = server.client("agent1");
        agent.awaitStatus(agent.submit(Client.move("M1030", "30 Main St")), "COMPLETED");
    }

    @Test
    void anXaDataSourceThatRecoveryCannotSeeIsRefusedOnlyBesideWaybill() {
        PayaraDomain domain = (PayaraDomain) server;
        WebArchive war = ShrinkWrap.create(WebArchive.class, "books.war").setWebXML(new StringAsset("""
                <web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0">
                  <data-source>
                    <name>java:app/jdbc/books</name>
                    <class-name>dev.waybill.h2.RecoverableDataSource</class-name>
                  </data-source>
                </web-app>
                """));
        Path ear = Workspace.export(ShrinkWrap.create(EnterpriseArchive.class, "books.ear")
                .addAsModule(
                        Workspace.distribution().resolve("deploy/waybill.rar").toFile())
                .addAsModule(war));

        assertThat(domain.asadmin("deploy", ear.toString()).awaitFailure())
                .contains("java:app/jdbc/books would take no part in recovery");

        domain.deploy(Workspace.export(war));
        domain.asadmin("undeploy", "books").awaitSuccess();

        war.addAsLibrary(ShrinkWrap.create(JavaArchive.class, "sender.jar").addClass(OnlyInjects.class));
        assertThat(domain.asadmin("deploy", Workspace.export(war).toString()).awaitFailure())
                .contains("java:app/jdbc/books would take no part in recovery");
    }

    @Test
    @Tag("slow")
    void anEarThatNamesAStoreOfItsOwnIsRefused() {
        PayaraDomain domain = (PayaraDomain) server;
        Path elsewhere = Workspace.newFolder("elsewhere");
        var settings = new StringAsset("waybill.url=waybill:file:" + elsewhere.resolve("store"));
        Path ear = Workspace.export(ShopArchives.ear()
                .addAsModule(
                        Workspace.distribution().resolve("deploy/waybill.rar").toFile())
                .addAsLibrary(ShrinkWrap.create(JavaArchive.class, "settings.jar")
                        .addAsManifestResource(settings, "microprofile-config.properties")));

        assertThat(domain.asadmin("deploy", ear.toString()).awaitFailure())
                .contains("shop sets waybill.url for itself");
        assertThat(elsewhere).isEmptyDirectory();
    }

    @Test
    @Tag("slow")
    @Order(Integer.MAX_VALUE - 1) // It leaves the domain without --default-jms.
    void aDomainOfTheFirstReleaseIsUpgradedByItsUsualStart() throws IOException {
        PayaraDomain domain = (PayaraDomain) server;
        domain.asadmin(List.of(
                "create-connector-connection-pool --raname waybill#waybill --transactionsupport XATransaction"
                        + " --connectiondefinition jakarta.jms.ConnectionFactory waybill-recovery",
                "create-connector-resource --poolname waybill-recovery jms/waybill-recovery",
                "set server.transaction-service.property.recover-txn-delay=2147483647",
                "disable waybill"));
        domain.close();
        domain.script("undo", "--skip-recovery").awaitSuccess();
        Path xml = domain.folder().resolve("config/domain.xml");
        String firstRelease = Files.readString(xml);
        Files.writeString(xml, firstRelease.replace("2147483647", "60"));
        assertThat(domain.script("start").awaitFailure()).as("merely undone").contains("is not set up");
        Files.writeString(xml, firstRelease);

        assertThat(domain.script("start").awaitSuccess()).contains("Add the lifecycle module", "Waybill is ready");
        assertThat(xml).content().doesNotContain("recover-txn-delay");

        Client agent = server.client("agent1");
        agent.awaitStatus(agent.submit(Client.move("M1031", "31 Main St")), "COMPLETED");
    }

    @Test
    @Order(Integer.MAX_VALUE) // It ends with the domain stopped.
    @Tag("slow")
    void everyChangeFinishesOnceAfterAKillAndAFailedStart() throws Exception {
        Workload workload = Workload.startOn(server);
        workload.killBetweenTwoCommits(server);

        // As when the data folder's disk is not mounted.
        Path away = Files.move(server.data(), server.data().resolveSibling("unmounted"));
        assertThat(server.launch().awaitFailure())
                .contains("log untouched", "not the one that this log belongs to", "waybill-store.properties");
        Files.move(Files.createDirectories(server.data()), server.data().resolveSibling("empty"));
        Files.move(away, server.data());
        server.start();

        theDomainListensOnLoopbackOnly();
        workload.assertFinishesOn(server);
    }
}
