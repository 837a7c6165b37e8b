package dev.waybill.jms;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.jms.error.Unchecked;
import dev.waybill.store.postgres.testing.TestDatabase;
import dev.waybill.store.postgres.testing.TestServer;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSRuntimeException;
import jakarta.jms.Queue;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;

/** One node, and for each test a queue and a connection of a role that has only the documented grant. */
@Timeout(120)
abstract class JdbcTestBase {
    static final long PATIENCE_MILLIS = 60_000;

    private static final AtomicInteger NAMES = new AtomicInteger();

    static TestDatabase database;
    static WaybillConnectionFactory factory;
    static Waybill waybill;

    private static String role;

    final String name = "orders" + NAMES.incrementAndGet();
    final Queue queue = new WaybillQueue(name);

    Connection connection;
    JMSContext joined;
    JMSContext plain;

    @BeforeAll
    static void startNode(@TempDir Path keys) {
        System.setProperty("waybill.keys", keys.toString());
        database = TestDatabase.fresh();
        factory = new WaybillConnectionFactory(database.url());
        waybill = factory.waybill();
        role = newRole();
        database.sql("GRANT EXECUTE ON FUNCTION waybill.apply_signed TO " + role);
        database.sql("CREATE TABLE public.sales (queue text)");
        database.sql("GRANT ALL ON sales TO PUBLIC");
    }

    @AfterAll
    static void stopNode() {
        factory.close();
        database.close();
        System.clearProperty("waybill.keys");
    }

    @BeforeEach
    void join() throws SQLException {
        waybill.declareQueue(name, QueueSettings.defaults());
        connection = connect();
        joined = waybill.contextOn(connection);
        plain = factory.createContext();
    }

    @AfterEach
    void leave() throws SQLException {
        joined.close();
        plain.close();
        connection.close();
    }

    static String newRole() {
        String made = "shop" + NAMES.incrementAndGet();
        TestServer.shared().sql("postgres", "CREATE USER " + made + " PASSWORD 'shop'");
        return made;
    }

    static Connection connect() throws SQLException {
        return connect(database, role);
    }

    static Connection connect(TestDatabase to, String as) throws SQLException {
        Connection made = DriverManager.getConnection(to.server().url(to.name()), as, "shop");
        made.setAutoCommit(false);
        return made;
    }

    static List<String> textsIn(String queue) {
        return waybill.browse(queue, true)
                .map(message -> Unchecked.call(() -> message.getBody(String.class)))
                .toList();
    }

    static void assertRefused(ErrorCode code, String words, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOf(JMSRuntimeException.class)
                .hasMessageContaining(words)
                .hasFieldOrPropertyWithValue("errorCode", code.name());
    }

    void sendPlainly(String... texts) {
        for (String text : texts) {
            plain.createProducer().send(queue, text);
        }
    }
}
