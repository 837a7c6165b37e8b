package dev.waybill.door.gateway;

import dev.waybill.door.Node;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import java.io.File;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Enumeration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.activemq.artemis.api.core.QueueConfiguration;
import org.apache.activemq.artemis.api.core.RoutingType;
import org.apache.activemq.artemis.api.core.SimpleString;
import org.apache.activemq.artemis.core.config.impl.ConfigurationImpl;
import org.apache.activemq.artemis.core.server.ActiveMQServer;
import org.apache.activemq.artemis.core.server.ActiveMQServers;
import org.apache.activemq.artemis.core.server.JournalType;
import org.apache.activemq.artemis.core.settings.impl.AddressSettings;
import org.apache.activemq.artemis.jms.client.ActiveMQConnectionFactory;

/** A real Artemis with a journal, on loopback: in this JVM, or by {@link #main} in one of its own. */
public final class Artemis {
    public static final String FACTORY = ActiveMQConnectionFactory.class.getName();

    private final Path folder;
    private final int port;
    private final int attempts;
    private ActiveMQServer server;

    public Artemis(Path folder, int port, int attempts) {
        this.folder = folder;
        this.port = port;
        this.attempts = attempts;
    }

    public static void main(String[] arguments) throws Exception {
        new Artemis(Path.of(arguments[0]), Integer.parseInt(arguments[1]), -1).start();
        Child.reportUntilOrphaned(() -> 0);
    }

    /** Its client and the client's libraries, as a gateway's file lists them. */
    public static String jars() {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(
                        jar -> Path.of(jar)
                                .getFileName()
                                .toString()
                                .matches(
                                        "(artemis-(jakarta-client|core-client|commons|selector)|netty|slf4j-api|commons-|jgroups|jakarta.jms).*jar"))
                .collect(Collectors.joining(","));
    }

    public void start() throws Exception {
        var configuration = new ConfigurationImpl()
                .setSecurityEnabled(false)
                .setJMXManagementEnabled(false)
                .setJournalType(JournalType.NIO)
                .setJournalFileSize(1 << 20)
                .setMaxDiskUsage(-1)
                .addAcceptorConfiguration("tcp", url())
                .addAddressSetting(
                        "#",
                        new AddressSettings()
                                .setAutoDeleteQueues(false)
                                .setMaxDeliveryAttempts(attempts)
                                .setDeadLetterAddress(SimpleString.of("DLQ")));
        configuration.setBrokerInstance(folder.toFile());
        for (String queue : List.of("DLQ", "TO", "FROM")) {
            configuration.addQueueConfiguration(QueueConfiguration.of(queue).setRoutingType(RoutingType.ANYCAST));
        }
        server = ActiveMQServers.newActiveMQServer(configuration);
        server.start();
    }

    public void stop() throws Exception {
        server.stop();
    }

    String url() {
        return "tcp://127.0.0.1:" + port;
    }

    JMSContext context(int mode) {
        return new ActiveMQConnectionFactory(url()).createContext(mode);
    }

    long depth(String queue) {
        return server.locateQueue(queue).getMessageCount();
    }

    int prepared() {
        return server.getResourceManager().getPreparedTransactions().size();
    }

    void send(String queue, List<String> texts) {
        try (JMSContext jms = context(JMSContext.SESSION_TRANSACTED)) {
            jakarta.jms.Queue to = jms.createQueue(queue);
            texts.forEach(text -> jms.createProducer().send(to, text));
            jms.commit();
        }
    }

    /** Takes nothing. */
    List<jakarta.jms.Message> messages(String queue) throws JMSException {
        try (JMSContext jms = context(JMSContext.AUTO_ACKNOWLEDGE)) {
            Enumeration<?> all = jms.createBrowser(jms.createQueue(queue)).getEnumeration();
            return Collections.list(all).stream()
                    .map(jakarta.jms.Message.class::cast)
                    .toList();
        }
    }

    List<String> texts(String queue) throws JMSException {
        return messages(queue).stream().map(Node::textOf).toList();
    }
}
