package dev.waybill.door.amqp;

import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.api.QueueSettings;
import dev.waybill.api.admin.Right;
import dev.waybill.door.Node;
import dev.waybill.store.postgres.testing.EachStore;
import jakarta.jms.JMSConsumer;
import jakarta.jms.JMSContext;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.apache.qpid.jms.JmsConnectionFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;

@Tag(EachStore.TAG)
abstract class AmqpTestBase {
    static final long PATIENCE = 30_000;

    @TempDir
    Path folder;

    final int port = Node.freePort();
    Node node;

    private final List<JMSContext> contexts = new ArrayList<>();

    @BeforeEach
    void start() {
        node = new Node(folder, Map.of("waybill.amqp.port", " " + port + "\n"));
        node.addUser("ann");
        node.queue("orders", "ann", Right.SEND, Right.RECEIVE, Right.BROWSE, Right.READ_CONTENT);
        node.waybill().declareTopic("news", QueueSettings.defaults());
        node.allow("news", "ann", Right.SEND, Right.RECEIVE);
    }

    @AfterEach
    void stop() {
        for (JMSContext context : contexts) {
            // Some have lost their connection on purpose.
            var unused = catchThrowable(context::close);
        }
        node.close();
    }

    JMSContext connect() {
        return connect("", JMSContext.AUTO_ACKNOWLEDGE);
    }

    JMSContext connect(String options, int mode) {
        return connectTo("amqp://127.0.0.1:" + port + "?" + options, "ann", Node.PASSWORD, mode);
    }

    JMSContext connectTo(String url, String user, String password, int mode) {
        JMSContext context = new JmsConnectionFactory(url).createContext(user, password, mode);
        contexts.add(context);
        return context;
    }

    static List<String> receive(JMSConsumer consumer, int count) {
        return IntStream.range(0, count)
                .mapToObj(number -> consumer.receiveBody(String.class, PATIENCE))
                .toList();
    }
}
