package dev.waybill.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.tests.samples.MisspeltProperty;
import dev.waybill.tests.samples.declared.Declared;
import dev.waybill.tests.samples.depot.Depot;
import dev.waybill.tests.samples.triggered.Paging;
import dev.waybill.tests.support.Client;
import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.Server;
import dev.waybill.tests.support.Workspace;
import java.nio.file.Path;
import java.util.stream.IntStream;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A user's WAR beside the stand-alone adapter. Every server runs these same tests on the same archive. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class AdapterContract {
    private static final String PAYARA_TIME_OUT = """
            <glassfish-ejb-jar><enterprise-beans><ejb>
              <ejb-name>Overrunning</ejb-name><cmt-timeout-in-seconds>2</cmt-timeout-in-seconds>
            </ejb></enterprise-beans></glassfish-ejb-jar>
            """;
    private static final String WILDFLY_TIME_OUT = """
            <jboss:ejb-jar xmlns:jboss="urn:jboss:jakartaee:1.0" xmlns="https://jakarta.ee/xml/ns/jakartaee"
                           version="4.0">
              <enterprise-beans><message-driven>
                <ejb-name>Overrunning</ejb-name>
                <activation-config><activation-config-property>
                  <activation-config-property-name>transactionTimeout</activation-config-property-name>
                  <activation-config-property-value>2</activation-config-property-value>
                </activation-config-property></activation-config>
              </message-driven></enterprise-beans>
            </jboss:ejb-jar>
            """;
    private static final String MISSPELT = """
            <ejb-jar xmlns="https://jakarta.ee/xml/ns/jakartaee" version="4.0"><enterprise-beans><message-driven>
              <ejb-name>MisspeltProperty</ejb-name>
              <activation-config><activation-config-property>
                <activation-config-property-name>mesageSelector</activation-config-property-name>
                <activation-config-property-value>urgent</activation-config-property-value>
              </activation-config-property></activation-config>
            </message-driven></enterprise-beans></ejb-jar>
            """;

    Server server;

    /** Starts a server on which Waybill is the default provider, with this WAR. */
    abstract Server start(Path war);

    /** Deploys a WAR that must fail, and returns what the person who deployed it is told. */
    abstract String refusalOf(Path war);

    @BeforeAll
    void deploy() {
        server = start(
                Workspace.export(Declared.addTo(ShrinkWrap.create(WebArchive.class, "depot.war"), Declared.PARCELS)
                        .addClasses(Paging.beans())
                        .addClass(Paging.SERVLET)
                        .addPackage(Depot.class.getPackage())
                        .addAsWebInfResource(new StringAsset(PAYARA_TIME_OUT), "glassfish-ejb-jar.xml")
                        .addAsWebInfResource(new StringAsset(WILDFLY_TIME_OUT), "jboss-ejb3.xml")));
    }

    @AfterAll
    void stop() {
        server.close();
    }

    @Test
    void aMisspeltActivationPropertyFailsTheDeploymentByName() {
        Path war = Workspace.export(ShrinkWrap.create(WebArchive.class, "misspelt.war")
                .addClass(MisspeltProperty.class)
                .addAsWebInfResource(new StringAsset(MISSPELT), "ejb-jar.xml"));

        assertThat(refusalOf(war)).contains("MisspeltProperty", "'mesageSelector' is unknown");
    }

    @Test
    void aMisspeltDeclarationFailsTheDeploymentByName() {
        WebArchive war = ShrinkWrap.create(WebArchive.class, "misdeclared.war").addClass(MisspeltProperty.class);

        assertThat(refusalOf(Workspace.export(Declared.declaring(war, "waybill.queue.orders.maxAtempts=5"))))
                .contains("waybill.queue.orders.maxAtempts: There is no setting 'maxAtempts'");
    }

    @Test
    void anInjectedWaybillActsAsTheApplication() {
        new Declared(server, "depot").assertItActsAsItselfOnAnyThread();
    }

    @Test
    void anMdbFollowsTheApplicationsDeclarationsAndInjectsItsOwnIdentity() {
        new Declared(server, "depot").assertItsMdbFollowsTheDeclarationsAsItsOwnIdentity();
    }

    @Test
    void aTriggerCallsAnObserverInTheApplicationsContext() {
        new Paging(server, "depot").assertItsObserverHandlesMessages();
    }

    @Test
    void aContainersRollbackUndoesTheBeansSendAndBringsTheMessageBack() {
        run("/send?to=container&text=second+thoughts");

        awaitReports("second thoughts", "second thoughts #2");
    }

    @Test
    void aBeansOwnRetryRulesEndInItsOwnDeadLetterQueue() {
        run("/send?to=container&text=poison");

        awaitReports("poison", "poison is dead after 3");
    }

    @Test
    void aBeanManagedTransactionIsApartFromTheDeliveryWhichAnExceptionRepeats() {
        run("/send?to=bean&text=own");

        awaitReports("own", "own #1 committed", "own #2 committed");
    }

    @Test
    void aBeanThatOutlivesItsTransactionCommitsNothing() {
        run("/send?to=overrunning&text=slow");

        awaitReports("slow", "slow again");
    }

    @Test
    void aDurableSubscriberHasItsSelectorAndItsFactorysClientId() {
        run("/publish?text=-1");
        run("/publish?text=1");

        awaitReports("price", "price 1");
        assertThat(get("/unsubscribe?text=rises"))
                .contains("subscription 'rises' of client 'billing'", "has a consumer");
    }

    @Test
    void anMdbOnAFormatNameRejectsAMessageOnceWithAReceiptAndItsExceptionKept() {
        assertThat(get("/claim?text=claim"))
                .contains("RECEIVE_REJECTED", "Rejected: no such policy", "IOException: the archive is busy");

        awaitReports("claim", "claim seen #1", "claim seen #2", "claim committed #2");
    }

    @Test
    void aBeanRepliesToATemporaryQueue() {
        assertThat(get("/ask?text=when")).isEqualTo("re: when");
    }

    @Test
    void aReceiveFollowsTheCallersTransaction() {
        assertThat(get("/receive")).isEqualTo("[1, 2, false]");
    }

    @Test
    void severalFactoriesShareOneTransactionThroughASuspension() {
        run("/together?text=rollback");
        run("/together?text=commit");

        awaitReports("commit", "commit apart", "commit 1", "commit 2", "commit 3", "commit 4");
        awaitReports("rollback", "rollback apart");
    }

    @Test
    void aRecordTravelsAsJsonAndAsXmlWithNoLibraryInTheWar() {
        assertThat(get("/typed?text=tea")).isEqualTo("[Parcel[label=tea, grams=250], Parcel[label=tea, grams=250]]");
    }

    @Test
    void aContextThatIsInjectedOutsideATransactionGoesBackToThePoolWithItsRequest() {
        String[] texts = IntStream.range(0, 10).mapToObj(i -> "request-" + i).toArray(String[]::new);
        for (String text : texts) {
            run("/report?text=" + text);
        }

        awaitReports("request-", texts);
    }

    @Test
    void aSmallPoolServesManyTransactionsAndIsCleanAfterTimeOuts() {
        for (int connection = 0; connection < 2; connection++) {
            assertThat(get("/overrun?text=tick+late")).contains("RollbackException");
        }

        run("/count-down?text=20");

        awaitReports(
                "tick", IntStream.range(0, 20).mapToObj(i -> "tick " + (20 - i)).toArray(String[]::new));
    }

    @ParameterizedTest
    @CsvSource({
        "session, one session on a connection",
        "listener, Jakarta EE allows no",
        "stranger, JMSSecurityRuntimeException"
    })
    void whatAServersConnectionCannotDoIsRefused(String what, String refusal) {
        assertThat(get("/forbidden?text=" + what)).contains(refusal);
    }

    private void awaitReports(String prefix, String... expected) {
        await().atMost(Command.PATIENCE)
                .untilAsserted(() -> assertThat(get("/reports").lines().filter(line -> line.startsWith(prefix)))
                        .containsExactly(expected));
    }

    private void run(String path) {
        assertThat(get(path)).isEqualTo("done");
    }

    private String get(String path) {
        return new Client(server.address()).get("/depot" + path).expect(200).body();
    }
}
