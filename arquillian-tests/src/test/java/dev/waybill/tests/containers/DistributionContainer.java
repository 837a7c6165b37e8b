package dev.waybill.tests.containers;

import dev.waybill.tests.support.PayaraDomain;
import dev.waybill.tests.support.Server;
import dev.waybill.tests.support.WaybillServe;
import dev.waybill.tests.support.Workspace;
import java.nio.file.Path;
import org.jboss.arquillian.container.spi.client.container.ContainerConfiguration;
import org.jboss.arquillian.container.spi.client.container.DeployableContainer;
import org.jboss.arquillian.container.spi.client.protocol.ProtocolDescription;
import org.jboss.arquillian.container.spi.client.protocol.metadata.ProtocolMetaData;
import org.jboss.shrinkwrap.api.Archive;

/**
 * An Arquillian container that deploys as users do: an EAR to a new Payara Server domain through {@code waybill-domain},
 * and a WAR to Payara Micro through {@code waybill serve}. Payara's own containers would skip the set-up for recovery.
 */
public final class DistributionContainer implements DeployableContainer<DistributionContainer.NoSettings> {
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
        Path file = Workspace.export(archive);
        server = archive.getName().endsWith(".ear")
                ? new PayaraDomain(file)
                : WaybillServe.with("--deploy", file.toString())
                        .set("WAYBILL_DEMO", "true")
                        .set("WAYBILL_USERS", "agent1:agents,agent2:agents");
        server.start();
        return new ProtocolMetaData().addContext(server);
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
