package dev.waybill.tests.containers;

import dev.waybill.tests.support.PayaraDomain;
import dev.waybill.tests.support.Server;
import dev.waybill.tests.support.WaybillServe;
import dev.waybill.tests.support.WildFly;
import dev.waybill.tests.support.Workspace;
import java.nio.file.Path;
import org.jboss.arquillian.container.spi.client.container.ContainerConfiguration;
import org.jboss.arquillian.container.spi.client.container.DeployableContainer;
import org.jboss.arquillian.container.spi.client.deployment.DeploymentDescription;
import org.jboss.arquillian.container.spi.client.protocol.ProtocolDescription;
import org.jboss.arquillian.container.spi.client.protocol.metadata.ProtocolMetaData;
import org.jboss.arquillian.core.api.Instance;
import org.jboss.arquillian.core.api.annotation.Inject;
import org.jboss.shrinkwrap.api.Archive;

/**
 * An Arquillian container that deploys as users do: an EAR to a new Payara Server domain through {@code waybill-domain},
 * and a WAR to Payara Micro through {@code waybill serve}. Payara's own containers would skip the set-up for recovery.
 */
public final class DistributionContainer implements DeployableContainer<DistributionContainer.NoSettings> {
    /** The name of a deployment of {@code waybill.ear} that goes to WildFly instead. */
    public static final String ON_WILDFLY = "wildfly";

    @Inject
    private Instance<DeploymentDescription> deployment;

    private Server server;

    @Override
    public Class<NoSettings> getConfigurationClass() {
        return NoSettings.class;
    }

    @Override
    public ProtocolDescription getDefaultProtocol() {
        return new ProtocolDescription("Local");
    }

    @Override
    public ProtocolMetaData deploy(Archive<?> archive) {
        server = deployment.get().getName().equals(ON_WILDFLY) ? WildFly.withDemo() : payaraFor(archive);
        server.start();
        return new ProtocolMetaData().addContext(server);
    }

    private static Server payaraFor(Archive<?> archive) {
        Path file = Workspace.export(archive);
        return archive.getName().endsWith(".ear")
                ? new PayaraDomain(file)
                : WaybillServe.with("--deploy", file.toString())
                        .set("WAYBILL_DEMO", "true")
                        .set("WAYBILL_USERS", "agent1:agents,agent2:agents,supervisor1:supervisors");
    }

    @Override
    public void undeploy(Archive<?> archive) {
        server.close();
    }

    /** Everything follows from the archive. */
    public static final class NoSettings implements ContainerConfiguration {
        @Override
        public void validate() {}
    }
}
