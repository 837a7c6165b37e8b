package dev.waybill.tests.containers;

import org.jboss.arquillian.container.spi.client.container.DeployableContainer;
import org.jboss.arquillian.core.spi.LoadableExtension;
import org.jboss.arquillian.test.spi.enricher.resource.ResourceProvider;

/** Registers this package with Arquillian. */
public final class DistributionExtension implements LoadableExtension {
    @Override
    public void register(ExtensionBuilder builder) {
        builder.service(DeployableContainer.class, DistributionContainer.class);
        builder.service(ResourceProvider.class, ServerProvider.class);
    }
}
