package dev.waybill.domain.boot;

import static dev.waybill.micro.Deployments.components;

import com.sun.enterprise.deployment.Application;
import com.sun.enterprise.deployment.DataSourceDefinitionDescriptor;
import com.sun.enterprise.deployment.EjbMessageBeanDescriptor;
import com.sun.enterprise.deployment.JMSConnectionFactoryDefinitionDescriptor;
import com.sun.enterprise.deployment.JMSDestinationDefinitionDescriptor;
import com.sun.enterprise.deployment.ResourceDescriptor;
import dev.waybill.micro.OwnDataSources;
import java.util.function.BooleanSupplier;
import java.util.stream.Stream;
import org.glassfish.deployment.common.DeploymentException;
import org.glassfish.deployment.common.JavaEEResourceType;

/** Reads the MDBs and the resources that an application defines. */
final class Definitions {
    private Definitions() {}

    /** An application's own XA data sources do not exist yet when recovery runs, so it would forget their decisions. */
    static void refuseXaDataSources(Application application, ClassLoader classes, BooleanSupplier mayUseWaybill) {
        definitions(application, JavaEEResourceType.DSD)
                .map(DataSourceDefinitionDescriptor.class::cast)
                .filter(source -> OwnDataSources.needsRecovery(source, classes))
                .findFirst()
                .filter(source -> mayUseWaybill.getAsBoolean())
                .ifPresent(source -> {
                    throw new DeploymentException("Its XA data source " + source.getName()
                            + " would take no part in recovery, so a crash could lose a transaction. Define it in"
                            + " glassfish-resources.xml instead, or with create-jdbc-connection-pool and"
                            + " create-jdbc-resource");
                });
    }

    /** Whether an MDB or a definition is on that adapter. The default factory is no sign: every application has one. */
    static boolean uses(Application application, String adapter) {
        return components(application).stream()
                        .anyMatch(component -> component instanceof EjbMessageBeanDescriptor bean
                                && (adapter.equals(bean.getResourceAdapterMid())
                                        || adapter.equals(bean.getActivationConfigValue("resourceAdapter"))))
                || definitions(application, JavaEEResourceType.JMSDD)
                        .map(JMSDestinationDefinitionDescriptor.class::cast)
                        .anyMatch(destination -> adapter.equals(destination.getResourceAdapter()))
                || definitions(application, JavaEEResourceType.JMSCFDD)
                        .map(JMSConnectionFactoryDefinitionDescriptor.class::cast)
                        .filter(factory -> !DefaultFactory.OWN_NAME.equals(factory.getName()))
                        .anyMatch(factory -> adapter.equals(factory.getResourceAdapter()));
    }

    private static Stream<ResourceDescriptor> definitions(Application application, JavaEEResourceType type) {
        return components(application).stream().flatMap(component -> component.getResourceDescriptors(type).stream());
    }
}
