package dev.waybill.tests;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.tests.samples.shop.Shop;
import dev.waybill.tests.support.Client;
import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.WaybillServe;
import dev.waybill.tests.support.Workspace;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** An application that never names Waybill gets it, and the default data source, from {@code waybill serve}. */
@Tag(WaybillServe.ALSO_ON_MICRO_7)
class ExistingApplicationIT {
    private static final String WEB_XML = """
            <web-app xmlns="https://jakarta.ee/xml/ns/jakartaee" version="6.0">
              <jms-connection-factory><name>java:app/jms/inXml</name></jms-connection-factory>
              <jms-connection-factory>
                <name>java:app/jms/named</name>
                <resource-adapter>waybill</resource-adapter>
              </jms-connection-factory>
              <jms-destination>
                <name>java:app/jms/returns</name>
                <interface-name>jakarta.jms.Queue</interface-name>
                <destination-name>returns</destination-name>
              </jms-destination>
            </web-app>
            """;
    private static final String PERSISTENCE_XML = """
            <persistence xmlns="https://jakarta.ee/xml/ns/persistence" version="3.0">
              <persistence-unit name="shop">
                <properties>
                  <property name="jakarta.persistence.schema-generation.database.action" value="create"/>
                </properties>
              </persistence-unit>
            </persistence>
            """;

    private static WaybillServe server;

    @BeforeAll
    static void serve() {
        WebArchive war = ShrinkWrap.create(WebArchive.class, "shop.war")
                .addPackage(Shop.class.getPackage())
                .setWebXML(new StringAsset(WEB_XML))
                .addAsResource(new StringAsset(PERSISTENCE_XML), "META-INF/persistence.xml");
        server = WaybillServe.with("--deploy", Workspace.export(war).toString())
                .set("WAYBILL_JMS_FACTORIES", "jms/ShopFactory")
                .set("WAYBILL_JMS_QUEUES", "jms/Orders = orders, jms/Refunds")
                .set("WAYBILL_JMS_TOPICS", "jms/Prices=prices")
                .started();
    }

    @AfterAll
    static void stop() {
        server.close();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "JMSContext",
                "JMSConnectionFactory",
                "Resource",
                "lookup",
                "mappedName",
                "java:comp/DefaultJMSConnectionFactory",
                "jms/__defaultConnectionFactory",
                "java:app/jms/annotated",
                "java:app/jms/openmq",
                "java:app/jms/onAnEjb",
                "java:app/jms/onACdiBean",
                "java:app/jms/inXml",
                "java:app/jms/named"
            })
    void aSendJoinsTheContainersTransaction(String through) {
        get("/send?through=" + through);

        awaitReceipt(through + " committed");
        assertThat(get("/receipts")).doesNotContain(through + " rolled back");
    }

    @Test
    void aFactoryThatIsNotTransactionalStaysOutOfIt() {
        get("/send?through=java:app/jms/untransacted");

        awaitReceipt("java:app/jms/untransacted rolled back");
    }

    @ParameterizedTest
    @CsvSource({
        "java:app/jms/orders, WaybillQueue orders",
        "java:app/jms/news, WaybillTopic news",
        "java:app/jms/returns, WaybillQueue returns",
        "java:global/jms/nameless, WaybillQueue jms.nameless",
        "jms/Orders, WaybillQueue orders",
        "jms/Refunds, WaybillQueue jms.Refunds",
        "jms/Prices, WaybillTopic prices"
    })
    void aDestinationIsWaybills(String jndiName, String destination) {
        assertThat(get("/lookup?name=" + jndiName)).isEqualTo(destination);
    }

    @Test
    void jpaUsesAFileInTheDataFolderThatOpensNoPort() {
        get("/receipts");

        assertThat(server.data().resolve("database/default.mv.db")).isNotEmptyFile();
        assertThat(server.listeners()).containsExactly("127.0.0.1:" + server.port());
    }

    @Test
    void theTerminalShowsTheApplicationsAddressAndLogAndWhereItFailed() {
        new Client(server.address()).get("/shop/fail").expect(500);

        assertThat(server.command().output())
                .containsSubsequence("Application: " + server.address() + "shop/", "Shop.fail(Shop.java:");
        assertThat(server.command().output().lines().filter(line -> line.startsWith("INFO")))
                .containsExactly("INFO about to fail");
    }

    @Test
    void theServerIsTheMicroThatTheTestsChose() {
        assertThat(server.data().resolve("logs/server.0.log"))
                .content()
                .contains("Payara Micro " + WaybillServe.microOfThisRun() + ".");
    }

    private static void awaitReceipt(String text) {
        await().atMost(Command.PATIENCE)
                .untilAsserted(() -> assertThat(get("/receipts")).contains(text));
    }

    private static String get(String path) {
        return new Client(server.address()).get("/shop" + path).expect(200).body();
    }
}
