package dev.waybill.micro;

import com.sun.enterprise.deployment.Application;
import com.sun.enterprise.deployment.BundleDescriptor;
import com.sun.enterprise.deployment.DataSourceDefinitionDescriptor;
import com.sun.enterprise.deployment.EjbBundleDescriptor;
import com.sun.enterprise.deployment.JndiNameEnvironment;
import com.sun.enterprise.deployment.ResourceDescriptor;
import java.util.ArrayList;
import java.util.List;
import org.glassfish.api.deployment.DeploymentContext;
import org.glassfish.api.event.EventListener;
import org.glassfish.api.event.Events;
import org.glassfish.deployment.common.DeploymentException;
import org.glassfish.deployment.common.JavaEEResourceType;
import org.glassfish.hk2.api.PostConstruct;
import org.glassfish.internal.api.Globals;
import org.glassfish.internal.deployment.Deployment;

/** Sees each application's descriptors, from annotations and XML alike, before the server acts on them. */
public final class Deployments implements EventListener, PostConstruct {
    /** Called by the server. */
    public Deployments() {}

    @Override
    public void postConstruct() {
        Globals.get(Events.class).register(this);
    }

    @Override
    public void event(Event<?> event) {
        if (event.is(Deployment.AFTER_APPLICATION_CLASSLOADER_CREATION)) {
            try {
                adapt((DeploymentContext) event.hook());
            } catch (DeploymentException e) {
                throw e;
            } catch (RuntimeException | LinkageError e) {
                // Payara would log anything else, and deploy the application unchecked.
                throw new DeploymentException("Cannot read the application's resource definitions", e);
            }
        }
    }

    private static void adapt(DeploymentContext deployment) {
        Application application = deployment.getModuleMetaData(Application.class);
        if (application == null) {
            return;
        }
        OwnDataSources.checkResourceFiles(deployment);
        new JmsDefaults(JmsDefaults.WAYBILL, false).applyTo(application);
        for (JndiNameEnvironment component : components(application)) {
            for (ResourceDescriptor source : component.getResourceDescriptors(JavaEEResourceType.DSD)) {
                OwnDataSources.replaceOrCheck(
                        (DataSourceDefinitionDescriptor) source,
                        application.getRegistrationName(),
                        deployment.getClassLoader());
            }
        }
    }

    /** The application, and every module and bean in it that can define a resource. */
    public static List<JndiNameEnvironment> components(Application application) {
        List<BundleDescriptor> modules = new ArrayList<>();
        for (BundleDescriptor module : application.getBundleDescriptors()) {
            modules.add(module);
            modules.addAll(module.getExtensionsDescriptors(EjbBundleDescriptor.class)); // A WAR's EJBs.
        }
        List<JndiNameEnvironment> components = new ArrayList<>(List.of(application));
        for (BundleDescriptor module : modules) {
            if (module instanceof JndiNameEnvironment environment) {
                components.add(environment);
            }
            if (module instanceof EjbBundleDescriptor ejbs) {
                components.addAll(ejbs.getEjbs());
                components.addAll(ejbs.getInterceptors());
            }
            components.addAll(module.getManagedBeans());
        }
        return components;
    }
}
