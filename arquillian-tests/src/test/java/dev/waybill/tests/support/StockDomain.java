package dev.waybill.tests.support;

import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;

/** Makes a domain with Payara's own command, and closes it to loopback before its first boot. */
final class StockDomain {
    private StockDomain() {}

    static void create(PayaraDomain domain) throws IOException {
        Files.writeString(domain.folder().resolveSibling("password"), "AS_ADMIN_PASSWORD=the-owners-own\n");
        String otherPorts = Stream.of(
                        "jms.port",
                        "domain.jmxPort",
                        "http.ssl.port",
                        "orb.listener.port",
                        "orb.ssl.port",
                        "orb.mutualauth.port")
                .map(name -> name + "=" + Workspace.freePort())
                .collect(joining(":"));
        domain.local(
                        "create-domain",
                        "--instanceport=" + domain.port(),
                        "--adminport=" + domain.adminPort(),
                        "--domainproperties=" + otherPorts)
                .awaitSuccess();
        Path xml = domain.folder().resolve("config/domain.xml");
        String broker =
                "<jms-service type=\"EMBEDDED\" default-jms-host=\"default_JMS_host\" start-args=\"-Dimq.hostname=127.0.0.1\">"
                        + "<jms-host name=\"default_JMS_host\" host=\"127.0.0.1\" port=\"\\${JMS_PROVIDER_PORT}\""
                        + " admin-user-name=\"admin\" admin-password=\"admin\" lazy-init=\"true\"/></jms-service>";
        // Payara adds this factory only to a domain whose broker it has configured by itself.
        String factory = "<connector-connection-pool name=\"jms/__default-pool\" resource-adapter-name=\"jmsra\""
                + " connection-definition-name=\"jakarta.jms.ConnectionFactory\"/>"
                + "<connector-resource pool-name=\"jms/__default-pool\" jndi-name=\"jms/__defaultConnectionFactory\"/>";
        Files.writeString(
                xml,
                Files.readString(xml)
                        .replace("0.0.0.0", "127.0.0.1")
                        .replaceAll("<network-listener (?![^>]*address=)", "$0address=\"127.0.0.1\" ")
                        .replace("<jmx-connector ", "<jmx-connector enabled=\"false\" ")
                        .replace("</resources>", factory + "</resources>")
                        .replace("</server>", "<resource-ref ref=\"jms/__defaultConnectionFactory\"/></server>")
                        .replace(";AUTO_SERVER=TRUE", "")
                        .replaceFirst("<hazelcast-config-specific-configuration", "$0 enabled=\"false\"")
                        .replaceFirst(
                                "<transaction-service ",
                                "<phone-home-runtime-configuration enabled=\"false\"/>" + broker + "$0"));
    }
}
