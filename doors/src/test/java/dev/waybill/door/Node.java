package dev.waybill.door;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.waybill.api.QueueSettings;
import dev.waybill.api.Waybill;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Right;
import dev.waybill.api.operate.DoorStatus;
import dev.waybill.jms.WaybillConnectionFactory;
import dev.waybill.store.postgres.testing.EachStore;
import jakarta.jms.JMSContext;
import jakarta.jms.JMSException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.IntStream;

/** An embedded engine on a real store, with the doors that its settings ask for. */
public final class Node implements AutoCloseable {
    public static final String PASSWORD = "correct horse battery";

    private final Supplier<String> url;
    private final Map<String, String> settings;
    private WaybillConnectionFactory factory;

    public Node(Path folder, Map<String, String> settings) {
        this(() -> EachStore.urlFor(folder.resolve("store")), settings);
    }

    public Node(Supplier<String> url, Map<String, String> settings) {
        this.url = url;
        this.settings = new HashMap<>(settings);
        start();
    }

    /** A PKCS#12 file with a self-signed certificate for 127.0.0.1, whose password is "changeit". */
    public static Path keysIn(Path folder) throws IOException, InterruptedException {
        Path keys = folder.resolve("server.p12");
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "keytool").toString(), "-keystore", keys.toString()));
        command.addAll(
                List.of("-genkeypair -alias server -keyalg EC -dname CN=test -ext san=ip:127.0.0.1 -storepass changeit"
                        .split(" ")));
        assertThat(new ProcessBuilder(command).start().waitFor()).isZero();
        return keys;
    }

    public static int freePort() {
        try (var probe = new ServerSocket(0, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public static org.awaitility.core.ConditionFactory eventually() {
        return await().atMost(Duration.ofSeconds(60)).pollInterval(Duration.ofMillis(20));
    }

    public void start() {
        synchronized (Node.class) {
            settings.forEach(System::setProperty);
            try {
                factory = new WaybillConnectionFactory(url.get());
            } finally {
                settings.keySet().forEach(System::clearProperty);
            }
        }
    }

    public void restartWith(Map<String, String> more) {
        close();
        settings.putAll(more);
        start();
    }

    public Waybill waybill() {
        return factory.waybill();
    }

    public JMSContext context() {
        return factory.createContext();
    }

    public DoorStatus door() {
        return waybill().operator().doors().get(0);
    }

    public void addUser(String name) {
        waybill().users().create(name, Set.of(), PASSWORD.toCharArray());
    }

    public void queue(String name, String principal, Right... rights) {
        waybill().declareQueue(name, QueueSettings.defaults());
        allow(name, principal, rights);
    }

    public void allow(String name, String principal, Right... rights) {
        for (Right right : rights) {
            waybill().acls().add(name, AclEntry.allowing(principal, right));
        }
    }

    public void send(String queue, String... texts) {
        send(queue, List.of(texts));
    }

    public void send(String queue, List<String> texts) {
        try (JMSContext jms = factory.createContext(JMSContext.SESSION_TRANSACTED)) {
            texts.forEach(text -> jms.createProducer().send(jms.createQueue(queue), text));
            jms.commit();
        }
    }

    public List<jakarta.jms.Message> messages(String queue) {
        return waybill().browse(queue, true).toList();
    }

    public List<String> texts(String queue) {
        return messages(queue).stream().map(Node::textOf).toList();
    }

    public void awaitDepth(String queue, long depth) {
        eventually().untilAsserted(() -> assertThat(waybill().depth(queue)).isEqualTo(depth));
        // The depth also counts a message whose commit is not yet durable.
        eventually().until(() -> waybill().browse(queue, false).count() == depth);
    }

    public static String textOf(jakarta.jms.Message message) {
        try {
            return message.getBody(String.class);
        } catch (JMSException e) {
            throw new AssertionError(e);
        }
    }

    public static List<String> numbered(String prefix, int count) {
        return IntStream.range(0, count).mapToObj(number -> prefix + number).toList();
    }

    @Override
    public void close() {
        stop();
    }

    public void stop() {
        if (factory != null) {
            factory.close();
            factory = null;
        }
    }
}
