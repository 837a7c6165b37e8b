package dev.waybill.domain.boot;

import com.sun.enterprise.deployment.Application;
import com.sun.enterprise.deployment.ConnectorDescriptor;
import dev.waybill.domain.DeployedAdapter;
import dev.waybill.micro.JmsDefaults;
import jakarta.json.stream.JsonParser.Event;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.eclipse.microprofile.config.ConfigProvider;
import org.glassfish.api.deployment.DeploymentContext;
import org.glassfish.api.event.EventListener;
import org.glassfish.deployment.common.DeploymentException;
import org.glassfish.internal.deployment.Deployment;
import org.glassfish.internal.deployment.ExtendedDeploymentContext;

/** Sees each application as it loads. */
final class Deployments implements EventListener {
    private final DomainApplications applications;
    private final boolean defaultJms;
    private final boolean embeddedOnly;

    Deployments(DomainApplications applications, boolean defaultJms, boolean embeddedOnly) {
        this.applications = applications;
        this.defaultJms = defaultJms;
        this.embeddedOnly = embeddedOnly;
    }

    @Override
    public void event(Event<?> event) {
        if (event.is(Deployment.AFTER_DEPLOYMENT_CLASSLOADER_CREATION)) {
            TemporaryLoader.hold((ExtendedDeploymentContext) event.hook());
        } else if (event.is(Deployment.DEPLOYMENT_BEFORE_CLASSLOADER_CREATION)) {
            if (defaultJms) {
                change((DeploymentContext) event.hook(), this::giveDefaults);
            }
            change((DeploymentContext) event.hook(), this::showAdaptersClasses);
        } else if (event.is(Deployment.APPLICATION_PREPARED)) {
            var deployment = (DeploymentContext) event.hook();
            FailureReason.reportFor(deployment);
            change(deployment, application -> prepare(application, deployment.getClassLoader()));
        } else if (event.is(Deployment.AFTER_APPLICATION_CLASSLOADER_CREATION)) {
            var deployment = (DeploymentContext) event.hook();
            change(
                    deployment,
                    application -> Definitions.refuseXaDataSources(
                            application, deployment.getClassLoader(), () -> mayUseWaybill(application, deployment)));
        }
    }

    private void prepare(Application application, ClassLoader loader) {
        // Before its adapter starts, which would create the other store and write that store's first passwords.
        if (embeddedAdapter(application).isPresent()) {
            requireTheDomainsStore(application.getRegistrationName(), loader);
        }
        // Only now, when Payara has checked the references: it overlooks what an EJB jar as a whole defines.
        if (defaultJms) {
            DefaultFactory.adapterOf(application).ifPresent(adapter -> EarlyNames.arrange(application, adapter));
        }
    }

    private static void change(DeploymentContext deployment, Consumer<Application> change) {
        try {
            Optional.ofNullable(deployment.getModuleMetaData(Application.class)).ifPresent(change);
        } catch (DeploymentException e) {
            throw e;
        } catch (RuntimeException | LinkageError e) {
            // Payara would log anything else, and leave the application on the built-in broker.
            throw new DeploymentException("Cannot give Waybill to the application", e);
        }
    }

    private void giveDefaults(Application application) {
        if (application.isVirtual() && application.getStandaloneBundleDescriptor() instanceof ConnectorDescriptor) {
            return;
        }
        embeddedAdapter(application).or(this::standAloneAdapter).ifPresent(adapter -> {
            DefaultFactory.defineIn(application, adapter);
            new JmsDefaults(adapter, true).applyTo(application);
        });
    }

    /** Payara shows them only to an application that refers to the adapter, and does not count a JMS definition. */
    private void showAdaptersClasses(Application application) {
        if (embeddedAdapter(application).isEmpty()) {
            usedStandAloneAdapter(application).ifPresent(application::addResourceAdapter);
        }
    }

    private boolean mayUseWaybill(Application application, DeploymentContext deployment) {
        return embeddedAdapter(application).isPresent()
                || usedStandAloneAdapter(application).isPresent()
                || MessagingCode.isIn(deployment.getSourceDir().toPath());
    }

    private Optional<String> usedStandAloneAdapter(Application application) {
        return standAloneAdapter().filter(adapter -> Definitions.uses(application, adapter));
    }

    /** Named even while it is undeployed: an application must then fail, not turn to another broker. */
    private Optional<String> standAloneAdapter() {
        return applications.adapters().stream()
                .filter(adapter -> !adapter.isEmbedded())
                .map(DeployedAdapter::name)
                .findFirst()
                .or(() -> embeddedOnly ? Optional.empty() : Optional.of(JmsDefaults.WAYBILL));
    }

    private static Optional<String> embeddedAdapter(Application application) {
        return application.getBundleDescriptors(ConnectorDescriptor.class).stream()
                .filter(rar ->
                        !application.isVirtual() && DeployedAdapter.CLASS_NAME.equals(rar.getResourceAdapterClass()))
                .map(rar -> application.getRegistrationName() + "#"
                        + rar.getModuleDescriptor().getArchiveUri().replaceAll("^.*/|\\.rar$", ""))
                .findFirst();
    }

    /** Recovery sees only the domain's settings. It would ask another store, and forget the decisions for this one. */
    private static void requireTheDomainsStore(String ear, ClassLoader loader) {
        for (String setting : List.of("waybill.url", "waybill.data", "waybill.node")) {
            if (!value(setting, loader).equals(value(setting, Deployments.class.getClassLoader()))) {
                throw new DeploymentException(
                        "%s sets %s for itself, where recovery cannot see it. Make it a system property of the domain."
                                .formatted(ear, setting));
            }
        }
    }

    private static Optional<String> value(String setting, ClassLoader loader) {
        return ConfigProvider.getConfig(loader).getOptionalValue(setting, String.class);
    }
}
