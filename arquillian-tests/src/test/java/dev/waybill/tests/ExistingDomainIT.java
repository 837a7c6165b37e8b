package dev.waybill.tests;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.jms.WaybillConnectionFactory;
import dev.waybill.tests.samples.IdleResource;
import dev.waybill.tests.samples.domain.BusyAtBoot;
import dev.waybill.tests.samples.domain.Ledger;
import dev.waybill.tests.samples.domain.OtherAdapter;
import dev.waybill.tests.samples.domain.ShopArchives;
import dev.waybill.tests.samples.domain.Stall;
import dev.waybill.tests.support.Client;
import dev.waybill.tests.support.Command;
import dev.waybill.tests.support.LedgerClient;
import dev.waybill.tests.support.PayaraDomain;
import dev.waybill.tests.support.Workspace;
import jakarta.jms.JMSContext;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jboss.shrinkwrap.api.ShrinkWrap;
import org.jboss.shrinkwrap.api.asset.StringAsset;
import org.jboss.shrinkwrap.api.spec.JavaArchive;
import org.jboss.shrinkwrap.api.spec.ResourceAdapterArchive;
import org.jboss.shrinkwrap.api.spec.WebArchive;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Order;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

/** A stock domain that crashed with another application's transactions in doubt is set up, used, killed and undone. */
@Tag("slow")
@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class ExistingDomainIT {
    private static final String BUILT_IN = "jms/__defaultConnectionFactory";
    private static final String DEFAULT = "java:comp/DefaultJMSConnectionFactory";
    private static final String OWN = "java:app/jdbc/c";
    private static final String OWN_POOL = """
            <!DOCTYPE resources PUBLIC "-//GlassFish.org//DTD GlassFish Application Server 3.1 Resource Definitions//EN"
                "http://glassfish.org/dtds/glassfish-resources_1_5.dtd">
            <resources>
              <jdbc-connection-pool name="java:app/pool-c" res-type="javax.sql.XADataSource"
                  datasource-classname="dev.waybill.h2.RecoverableDataSource"><property name="file" value="%s"/></jdbc-connection-pool>
              <jdbc-resource jndi-name="java:app/jdbc/c" pool-name="java:app/pool-c"/>
            </resources>
            """;

    private static PayaraDomain domain;
    private static Client http;
    private static LedgerClient ledger;
    private static List<String> listeners;

    @BeforeAll
    static void crashAStockDomain() throws Exception {
        domain = PayaraDomain.stock();
        http = new Client(domain.address());
        ledger = new LedgerClient(domain.address());
        Files.copy(
                Workspace.distribution().resolve("server/waybill-h2-recovery.jar"),
                domain.folder().resolve("lib/h2-recovery.jar"));
        List<String> commands = new ArrayList<>();
        for (String name : List.of("a", "b")) {
            query(name, "create table entries (entry varchar); create table boots (n int)");
            commands.add("create-jdbc-connection-pool --datasourceclassname dev.waybill.h2.RecoverableDataSource"
                    + " --restype javax.sql.XADataSource --property file=" + database(name) + " pool-" + name);
            commands.add("create-jdbc-resource --connectionpoolid pool-" + name + " jdbc/" + name);
        }
        query("c", "create table entries (entry varchar)");
        commands.add("deploy "
                + Workspace.export(ShrinkWrap.create(WebArchive.class, "ledger.war")
                        .addClasses(Ledger.class, Stall.class, IdleResource.class, BusyAtBoot.class)
                        .addAsWebInfResource(
                                new StringAsset(OWN_POOL.formatted(database("c"))), "glassfish-resources.xml")));
        domain.start();
        domain.asadmin(commands);
        ledger.stall("decided", "jdbc/a,stall-commit,jdbc/b," + OWN + "," + BUILT_IN);
        ledger.stall("undecided", "jdbc/a,stall-prepare,jdbc/b");
        listeners = domain.listeners();
        domain.kill();
        assertThat(listeners).allMatch(address -> address.startsWith("127.0.0.1:"));
        assertThat(inDoubt("a")).as("undecided").hasSize(1);
        assertThat(inDoubt("b")).as("decided").hasSize(1);
    }

    @AfterAll
    static void stop() {
        domain.close();
    }

    @Test
    @Order(1)
    void aDatabaseThatDoesNotAnswerEndsTheStartAndTheLogStays() throws Exception {
        Map<Path, String> log = transactionLog();
        domain.script("setup", "--default-jms").awaitSuccess();

        try (Connection lock = connect("b")) {
            assertThat(lock.isValid(0)).isTrue();
            assertThat(domain.launch().awaitFailure()).contains("log untouched", "the pool pool-b", "locked");
            shutDown(lock);
        }

        assertThat(transactionLog()).isEqualTo(log);
    }

    @Test
    @Order(2)
    void aPlainStartFinishesTransactionsFromBeforeTheSetUp() {
        domain.start();

        assertThat(List.of("jdbc/a", "jdbc/b", OWN, BUILT_IN))
                .allSatisfy(place -> assertThat(ledger.entries(place)).as(place).isEqualTo("decided"));
        assertThat(domain.listeners())
                .allMatch(address -> address.startsWith("127.0.0.1:"))
                .hasSameSizeAs(listeners);
    }

    @Test
    @Order(3)
    void anApplicationThatNamesNoAdapterGetsWaybill() {
        domain.deploy(Workspace.export(ShopArchives.ear()));

        ship("first");
    }

    @Test
    @Order(4)
    void aPlainStartAfterAKillFinishesWaybillsBranchesAndTheOthers() throws Exception {
        // From here on, recovery has to wait for an adapter to load.
        domain.deploy(Workspace.export(ShrinkWrap.create(ResourceAdapterArchive.class, "other.rar")
                .addAsLibrary(ShrinkWrap.create(JavaArchive.class, "other.jar")
                        .addClasses(OtherAdapter.class, Stall.class, IdleResource.class))
                .setResourceAdapterXML(new StringAsset(OtherAdapter.DESCRIPTOR))));
        domain.asadmin(List.of(
                "create-connector-connection-pool --raname other --connectiondefinition java.lang.CharSequence other",
                "create-connector-resource --poolname other eis/other"));
        ledger.stall("message", "jdbc/a,stall-commit," + DEFAULT);
        ledger.stall("row", DEFAULT + ",stall-commit,jdbc/b");
        ledger.stall("rows", "jdbc/a,stall-commit,jdbc/b");
        ledger.stall("nowhere", DEFAULT + ",jdbc/a,stall-prepare");
        assertThat(ledger.entries(DEFAULT)).isEqualTo("row");
        domain.kill();

        domain.start();

        assertThat(ledger.entries("jdbc/a")).isEqualTo("decided,message,rows");
        assertThat(ledger.entries("jdbc/b")).isEqualTo("decided,row,rows");
        assertThat(ledger.entries(DEFAULT)).isEqualTo("message,row");
        assertThat(domain.folder().resolve("logs/server.log"))
                .content()
                .contains("have loaded: [other]", "the pool other");
        ship("second");
    }

    @Test
    @Order(5)
    void undoFinishesWhatIsInDoubtAndKeepsTheStore() throws Exception {
        ledger.stall("last", "jdbc/a,stall-commit,jdbc/b," + DEFAULT);
        domain.kill();

        domain.script(
                        "undo",
                        "--user",
                        "admin",
                        "--passwordfile",
                        domain.passwordFile().toString())
                .awaitSuccess();

        assertThat(domain.folder().resolve("config/domain.xml"))
                .content()
                .doesNotContain("waybill-domain", "waybill.data");
        assertThat(inDoubt("a")).isEmpty();
        assertThat(inDoubt("b")).isEmpty();
        assertThat(query("b", "select entry from entries")).containsExactlyInAnyOrder("decided", "row", "rows", "last");
        assertThat(query("b", "select n from boots"))
                .as("starts that ran the application")
                .hasSize(3);
        try (var store = new WaybillConnectionFactory(
                        "waybill:file:" + domain.data().resolve("store"));
                JMSContext jms = store.createContext()) {
            var queue = jms.createConsumer(jms.createQueue("ledger"));
            assertThat(Stream.generate(() -> queue.receiveBodyNoWait(String.class))
                            .limit(4))
                    .containsExactly("row", "message", "last", null);
        }
    }

    private static void ship(String order) {
        http.send("POST", "/shop/orders?order=" + order, null).expect(202);
        Client.Reply shipped = await().atMost(Command.PATIENCE)
                .until(
                        () -> http.get("/shop/orders").expect(200),
                        reply -> !reply.body().isEmpty());
        assertThat(shipped.body().lines()).containsExactly(order);
        assertThat(shipped.header("Provider")).startsWith("dev.waybill");
    }

    private static Map<Path, String> transactionLog() throws IOException {
        Map<Path, String> contents = new TreeMap<>();
        try (Stream<Path> files = Files.list(domain.transactionLog())) {
            // Payara notes its name in "recoveryfile" as it boots, and Waybill the server's id. Neither is part of the
            // log.
            for (Path file : files.filter(
                            file -> !file.endsWith("recoveryfile") && !file.endsWith("waybill-server-id.properties"))
                    .toList()) {
                contents.put(file, Files.readString(file, ISO_8859_1));
            }
        }
        assertThat(contents).isNotEmpty();
        return contents;
    }

    private static List<String> inDoubt(String database) throws SQLException {
        return query(database, "select transaction_name from information_schema.in_doubt");
    }

    private static List<String> query(String database, String sql) throws SQLException {
        List<String> values = new ArrayList<>();
        try (Connection connection = connect(database);
                Statement statement = connection.createStatement()) {
            if (statement.execute(sql)) {
                try (ResultSet rows = statement.getResultSet()) {
                    while (rows.next()) {
                        values.add(rows.getString(1));
                    }
                }
            }
            shutDown(connection);
        }
        return values;
    }

    /** As the server's data source does: H2's orderly close can lose commits, or ruin a file that a kill left. */
    private static void shutDown(Connection connection) throws SQLException {
        try (Statement statement = connection.createStatement()) {
            statement.execute("CHECKPOINT SYNC");
            statement.execute("SHUTDOWN IMMEDIATELY");
        }
    }

    private static Connection connect(String name) throws SQLException {
        return DriverManager.getConnection("jdbc:h2:file:" + database(name), "", "");
    }

    private static Path database(String name) {
        return domain.folder().resolveSibling(name);
    }
}
