package dev.waybill.domain.boot;

import com.sun.enterprise.config.serverbeans.Application;
import com.sun.enterprise.config.serverbeans.Applications;
import com.sun.enterprise.connectors.util.ResourcesUtil;
import dev.waybill.domain.DeployedAdapter;
import java.net.URI;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;
import org.glassfish.hk2.api.ServiceLocator;
import org.glassfish.internal.data.ApplicationRegistry;

/** The applications in the domain's configuration, which is known before any of them has loaded. */
final class DomainApplications {
    private final ServiceLocator services;

    DomainApplications(ServiceLocator services) {
        this.services = services;
    }

    List<Application> enabled() {
        return all().filter(DomainApplications::isEnabled).toList();
    }

    List<String> failed() {
        ApplicationRegistry loaded = services.getService(ApplicationRegistry.class);
        return enabled().stream()
                .map(Application::getName)
                .filter(name -> loaded.get(name) == null)
                .toList();
    }

    /** Every deployment of Waybill's adapter, the enabled ones first. */
    List<DeployedAdapter> adapters() {
        return all().sorted(Comparator.comparing(application -> !isEnabled(application)))
                .flatMap(DomainApplications::adaptersIn)
                .toList();
    }

    private Stream<Application> all() {
        return services.getService(Applications.class).getApplications().stream()
                .filter(application -> !application.isLifecycleModule());
    }

    private static boolean isEnabled(Application application) {
        return ResourcesUtil.createInstance().isEnabled(application);
    }

    private static Stream<DeployedAdapter> adaptersIn(Application application) {
        return application.getModule().stream()
                .filter(module -> module.getEngine("connector") != null)
                .flatMap(
                        module -> DeployedAdapter.in(
                                application.getName(), Path.of(URI.create(application.getLocation())), module.getName())
                                .stream());
    }
}
