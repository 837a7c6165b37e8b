package dev.waybill.adapter.core;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assertions.assertDoesNotThrow;

import dev.waybill.adapter.WaybillActivationSpec;
import dev.waybill.adapter.core.Beans.ForAnotherProvider;
import dev.waybill.adapter.core.Beans.Mapped;
import dev.waybill.adapter.core.Beans.Misspelt;
import dev.waybill.adapter.core.Beans.Plain;
import dev.waybill.api.DeadLetters;
import dev.waybill.api.QueueSettings;
import dev.waybill.api.admin.AclEntry;
import dev.waybill.api.admin.Right;
import dev.waybill.jms.WaybillQueue;
import dev.waybill.jms.WaybillTopic;
import dev.waybill.jms.simplified.Contexts;
import jakarta.jms.Connection;
import jakarta.jms.Destination;
import jakarta.jms.JMSContext;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.InvalidPropertyException;
import java.io.IOException;
import java.io.InputStream;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ActivationPropertiesTest extends AdapterTestBase {
    private final WaybillActivationSpec spec = new WaybillActivationSpec();
    private final List<String> seen = new CopyOnWriteArrayList<>();

    @TempDir
    Path module;

    @BeforeEach
    void startAdapter() throws ResourceException {
        start();
    }

    @ParameterizedTest
    @CsvSource({
        "destinationLookup, ''",
        "destinationLookup, java:app/jms/typo",
        "destinationLookup, jms/typo",
        "destinationType, jakarta.jms.Qeue",
        "connectionFactoryLookup, jms/typo",
        "concurrency, 0",
        "concurrency, many",
        "maxSession, 1001",
        "acknowledgeMode, Client",
        "subscriptionDurability, yes",
        "messageSelector, colour == 1",
        "user, nobody",
        "identity, a b",
        "maxAttempts, -1",
        "maxAttempts, 9999999999",
        "retryDelay, 500",
        "retryDelay, 1.5s",
        "maxRetryDelay, 366d",
        "deadLetterQueue, orders",
        "deadLetterQueue, a;b"
    })
    void aBadValueIsRefusedByItsPropertysName(String property, String value) throws Exception {
        spec.setDestinationLookup("orders");
        String setter = "set" + Character.toUpperCase(property.charAt(0)) + property.substring(1);
        WaybillActivationSpec.class.getMethod(setter, String.class).invoke(spec, value);

        assertThatThrownBy(() -> activate(Plain.class))
                .isInstanceOf(InvalidPropertyException.class)
                .hasMessageContaining(property);
    }

    @Test
    void aMisspeltNameIsRefusedThoughTheServerNeverPassesItOn() {
        spec.setDestinationLookup("orders");

        assertThatThrownBy(() -> activate(Misspelt.class))
                .hasMessageContainingAll("Misspelt", "'mesageSelector' is unknown", "messageSelector");
    }

    @ParameterizedTest
    @CsvSource({
        "'', META-INF/ejb-jar.xml, message-driven",
        "WEB-INF/classes, WEB-INF/ejb-jar.xml, message-driven",
        "WEB-INF/lib/beans.jar, WEB-INF/glassfish-ejb-jar.xml, ejb",
        "beans.jar, beans.jar/META-INF/ejb-jar.xml, message-driven"
    })
    void aMisspeltNameInADescriptorIsRefusedToo(String classes, String descriptor, String element) throws Exception {
        String xml = """
                <!DOCTYPE beans SYSTEM "absent.dtd">
                <beans xmlns="urn:any">
                  <%1$s><ejb-name>Other</ejb-name>%2$s</%1$s>
                  <%1$s><ejb-name> Mapped </ejb-name><ejb-class>%3$s</ejb-class>%4$s</%1$s>
                </beans>
                """.formatted(element, property("notOurs"), Mapped.class.getName(), property("concurency"));

        try (URLClassLoader loader = deploy(Mapped.class, classes, descriptor, xml)) {
            assertThatThrownBy(() -> activate(loader.loadClass(Mapped.class.getName())))
                    .hasMessageContaining("'concurency' is unknown");
        }
    }

    @Test
    void aCompleteDescriptorSetsTheAnnotationAside() throws Exception {
        spec.setDestinationLookup("orders");
        try (URLClassLoader loader =
                deploy(Misspelt.class, "", "META-INF/ejb-jar.xml", "<ejb-jar metadata-complete='true'/>")) {
            activate(loader.loadClass(Misspelt.class.getName()));
        }

        assertDelivers(new WaybillQueue("orders"));
    }

    @Test
    void oneClassCanBeSeveralBeansWithADestinationEach() throws Exception {
        String xml = Stream.of("first", "second")
                .map(name ->
                        "<message-driven><ejb-name>%1$s</ejb-name><ejb-class>%2$s</ejb-class><mapped-name>%1$s</mapped-name></message-driven>"
                                .formatted(name, Plain.class.getName()))
                .collect(Collectors.joining("", "<ejb-jar>", "</ejb-jar>"));
        try (URLClassLoader loader = deploy(Plain.class, "", "META-INF/ejb-jar.xml", xml)) {
            server.beanId = "shop:beans.jar:second";
            activate(loader.loadClass(Plain.class.getName()));
        }

        assertDelivers(new WaybillQueue("second"));
    }

    @Test
    void aMappedNameNamesTheDestination() throws Exception {
        activate(Mapped.class);

        assertDelivers(new WaybillQueue("mapped"));
    }

    @Test
    void otherProvidersCommonNamesWorkInAnyCase() throws Exception {
        activate(ForAnotherProvider.class);

        assertDelivers(new WaybillQueue("theirs"));
    }

    @Test
    void aDurableSubscriptionWithNoNameIsTheBeansOwnAcrossRestarts() throws Exception {
        spec.setDestinationLookup("news");
        spec.setDestinationType("Topic");
        spec.setSubscriptionDurability("durable");
        activate(Mapped.class);
        activate(Plain.class);
        adapter.stop();
        start();
        send(new WaybillTopic("news"));

        activate(Mapped.class);
        activate(Plain.class);

        await().untilAsserted(() -> assertThat(seen).containsExactly("parcel", "parcel"));
    }

    @Test
    void aBeanHasItsOwnAttemptsDelayAndDeadLetterQueue() throws Exception {
        // Only the bean's own delay lets this test end.
        Duration year = Duration.ofDays(365);
        application().declareQueue("orders", QueueSettings.defaults().withRetryDelay(year, year));
        spec.setDestinationLookup("orders");
        spec.setMaxAttempts("3");
        spec.setMaxRetryDelay("2 MS");
        spec.setDeadLetterQueue(" failed ");
        adapter.activate(
                server.bean(Plain.class, true, message -> {
                    throw new ArithmeticException();
                }),
                spec);

        send(new WaybillQueue("orders"));

        try (JMSContext context = context()) {
            assertThat(context.createConsumer(new WaybillQueue("failed"))
                            .receive()
                            .getIntProperty(DeadLetters.ATTEMPTS))
                    .isEqualTo(3);
        }
    }

    @Test
    void aBeanWithAnIdentityGetsItsOwnQueueAndSendsAsItself() throws Exception {
        spec.setDestinationLookup("orders");
        spec.setIdentity(" Relay");
        List<Throwable> refusals = new CopyOnWriteArrayList<>();
        waybill().declareQueue("replies", QueueSettings.defaults());
        waybill().acls().add("replies", AclEntry.allowing("app:unknown/relay", Right.SEND));
        adapter.activate(
                server.bean(Plain.class, false, message -> {
                    try (JMSContext jms = Contexts.over(
                            (Connection) assertDoesNotThrow(
                                    () -> adapter.newConnection().getConnection(null, null)),
                            JMSContext.AUTO_ACKNOWLEDGE)) {
                        refusals.add(
                                catchThrowable(() -> jms.createProducer().send(new WaybillQueue("orders"), "loop")));
                        jms.createProducer().send(new WaybillQueue("replies"), "done");
                    }
                }),
                spec);

        send(new WaybillQueue("orders"));

        try (JMSContext context = context()) {
            assertThat(context.createConsumer(new WaybillQueue("replies"))
                            .receive()
                            .getStringProperty("JMSXUserID"))
                    .isEqualTo("app:unknown/relay");
        }
        assertThat(refusals).singleElement().asString().contains("waybill acl allow orders app:unknown/relay send");
    }

    @Test
    void aBeanWithNoRightIsNotActivatedAndTheErrorGivesTheCommand() {
        waybill().declareQueue("payroll", QueueSettings.defaults());
        spec.setDestinationLookup("payroll");

        assertThatThrownBy(() -> activate(Plain.class))
                .hasMessageContaining("waybill acl allow payroll app:unknown receive");
    }

    private static String property(String name) {
        return """
                <activation-config><activation-config-property>
                  <activation-config-property-name>%s</activation-config-property-name>
                  <activation-config-property-value>1</activation-config-property-value>
                </activation-config-property></activation-config>
                """.formatted(name);
    }

    /** Lays a module out as a server does, and loads the bean's class from there. */
    private URLClassLoader deploy(Class<?> bean, String classes, String descriptor, String xml) throws IOException {
        Path root = module.resolve("Jo's app");
        for (Class<?> type : List.of(bean, Beans.class)) {
            String file = type.getName().replace('.', '/') + ".class";
            try (InputStream bytes = type.getResourceAsStream("/" + file)) {
                put(root.resolve(classes).resolve(file), bytes.readAllBytes());
            }
        }
        put(root.resolve(descriptor), xml.getBytes(UTF_8));
        return new URLClassLoader(new URL[] {root.resolve(classes).toUri().toURL()}, new ClassLoader(null) {
            @Override
            protected Class<?> findClass(String name) throws ClassNotFoundException {
                if (name.startsWith(Beans.class.getName())) {
                    throw new ClassNotFoundException(name);
                }
                return Class.forName(name);
            }
        });
    }

    /** A step of the path that ends in .jar is a jar. */
    private static void put(Path file, byte[] bytes) throws IOException {
        String[] parts = file.toString().split("(?<=\\.jar)/", 2);
        Files.createDirectories(Path.of(parts[0]).getParent());
        if (parts.length == 1) {
            Files.write(file, bytes);
            return;
        }
        try (FileSystem jar = FileSystems.newFileSystem(Path.of(parts[0]), Map.of("create", true))) {
            Files.createDirectories(jar.getPath(parts[1]).getParent());
            Files.write(jar.getPath(parts[1]), bytes);
        }
    }

    private void activate(Class<?> bean) throws ResourceException {
        adapter.activate(
                server.bean(bean, true, message -> seen.add(assertDoesNotThrow(() -> message.getBody(String.class)))),
                spec);
    }

    private void send(Destination destination) {
        try (JMSContext context = context()) {
            context.createProducer().send(destination, "parcel");
        }
    }

    private void assertDelivers(Destination destination) {
        send(destination);
        await().untilAsserted(() -> assertThat(seen).containsExactly("parcel"));
    }
}
