package dev.waybill.domain.boot;

import static dev.waybill.micro.Deployments.components;

import com.sun.enterprise.deployment.AbstractConnectorResourceDescriptor;
import com.sun.enterprise.deployment.Application;
import com.sun.enterprise.deployment.BundleDescriptor;
import com.sun.enterprise.deployment.EjbBundleDescriptor;
import com.sun.enterprise.deployment.JndiNameEnvironment;
import com.sun.enterprise.deployment.ResourceDescriptor;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.glassfish.deployment.common.JavaEEResourceType;

/**
 * Lets an MDB look up a destination or factory that another module defines. Payara activates the MDB before it binds the
 * names of later modules or of the EAR, so those definitions move to the first module that has EJBs.
 */
final class EarlyNames {
    private EarlyNames() {}

    static void arrange(Application application, String adapter) {
        application.getModules().stream()
                .map(module -> module.getDescriptor())
                .filter(module -> module instanceof EjbBundleDescriptor
                        || !module.getExtensionsDescriptors(EjbBundleDescriptor.class)
                                .isEmpty())
                .min(Comparator.comparing(module -> !application.isInitializeInOrder() && isWar(module)))
                .ifPresent(first -> moveTo((JndiNameEnvironment) first, application, adapter));
    }

    private static boolean isWar(BundleDescriptor module) {
        return !(module instanceof EjbBundleDescriptor);
    }

    private static void moveTo(JndiNameEnvironment first, Application application, String adapter) {
        for (JavaEEResourceType type : List.of(JavaEEResourceType.JMSCFDD, JavaEEResourceType.JMSDD)) {
            Map<String, ResourceDescriptor> shared = new LinkedHashMap<>();
            for (JndiNameEnvironment component : components(application)) {
                Set<ResourceDescriptor> definitions = component.getResourceDescriptors(type);
                definitions.stream()
                        .filter(definition -> isShared(definition, adapter))
                        .forEach(definition -> shared.putIfAbsent(definition.getName(), definition));
                definitions.removeIf(definition -> isShared(definition, adapter));
            }
            first.getResourceDescriptors(type).addAll(shared.values());
        }
    }

    private static boolean isShared(ResourceDescriptor definition, String adapter) {
        return adapter.equals(((AbstractConnectorResourceDescriptor) definition).getResourceAdapter())
                && definition.getName().matches("java:(app|global)/.*");
    }
}
