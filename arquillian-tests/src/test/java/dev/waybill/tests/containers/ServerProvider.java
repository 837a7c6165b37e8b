package dev.waybill.tests.containers;

import dev.waybill.tests.support.Server;
import java.lang.annotation.Annotation;
import org.jboss.arquillian.container.spi.client.protocol.metadata.ProtocolMetaData;
import org.jboss.arquillian.core.api.Instance;
import org.jboss.arquillian.core.api.annotation.Inject;
import org.jboss.arquillian.test.api.ArquillianResource;
import org.jboss.arquillian.test.spi.enricher.resource.ResourceProvider;

/** Gives a test the {@link Server} that its deployment runs on. */
public final class ServerProvider implements ResourceProvider {
    @Inject
    private Instance<ProtocolMetaData> deployment;

    @Override
    public boolean canProvide(Class<?> type) {
        return type == Server.class;
    }

    @Override
    public Server lookup(ArquillianResource resource, Annotation... qualifiers) {
        return deployment.get().getContexts(Server.class).iterator().next();
    }
}
