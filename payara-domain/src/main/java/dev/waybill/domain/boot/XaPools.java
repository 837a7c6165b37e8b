package dev.waybill.domain.boot;

import com.sun.appserv.connectors.internal.api.ConnectorConstants;
import com.sun.appserv.connectors.internal.api.ConnectorRuntimeException;
import com.sun.appserv.connectors.internal.api.ConnectorsUtil;
import com.sun.enterprise.config.serverbeans.Application;
import com.sun.enterprise.config.serverbeans.Config;
import com.sun.enterprise.config.serverbeans.Domain;
import com.sun.enterprise.config.serverbeans.ResourcePool;
import com.sun.enterprise.config.serverbeans.Resources;
import com.sun.enterprise.connectors.ConnectorRegistry;
import com.sun.enterprise.connectors.ConnectorRuntime;
import com.sun.enterprise.connectors.service.ConnectorConnectionPoolAdminServiceImpl;
import com.sun.enterprise.connectors.util.ResourcesUtil;
import com.sun.enterprise.transaction.api.RecoveryResourceRegistry;
import dev.waybill.domain.DeployedAdapter;
import dev.waybill.domain.Layout;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ManagedConnection;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import javax.transaction.xa.XAResource;
import org.glassfish.api.admin.ServerEnvironment;
import org.glassfish.connectors.config.ConnectorConnectionPool;
import org.glassfish.hk2.api.ServiceLocator;
import org.glassfish.jdbc.config.JdbcConnectionPool;
import org.jvnet.hk2.config.Dom;

/** The domain's pools that can hold a prepared transaction, apart from Waybill's own. */
final class XaPools {
    private final ServiceLocator services;
    private final DomainApplications applications;
    private final Layout layout;

    XaPools(ServiceLocator services, DomainApplications applications, Layout layout) {
        this.services = services;
        this.applications = applications;
        this.layout = layout;
    }

    /** The adapters of these pools that have yet to load. The server's own start on demand. */
    List<String> absentAdapters() {
        return pools().stream()
                .filter(ConnectorConnectionPool.class::isInstance)
                .map(pool -> ((ConnectorConnectionPool) pool).getResourceAdapterName())
                .filter(adapter -> !ConnectorsUtil.belongsToSystemRA(adapter))
                .filter(adapter -> !ConnectorRegistry.getInstance().isRegistered(adapter))
                .distinct()
                .toList();
    }

    void connectAll(InDoubtBranches branches) throws Unrecoverable {
        for (ResourcePool pool : pools()) {
            String name = "the pool " + pool.getName();
            try {
                if (pool instanceof ConnectorConnectionPool connector && !supportsXa(connector)) {
                    continue;
                }
                var connection = (ManagedConnection) new ConnectorConnectionPoolAdminServiceImpl()
                        .getUnpooledConnection(ConnectorsUtil.getPoolInfo(pool), null, false);
                branches.closeLater(connection::destroy);
                branches.collect(name, connection.getXAResource());
            } catch (ResourceException | ConnectorRuntimeException | RuntimeException e) {
                throw new Unrecoverable("No answer came from " + name, e);
            }
        }
        for (var listener : services.getService(RecoveryResourceRegistry.class).getListeners()) {
            for (XAResource resource : listener.getXAResources()) {
                branches.collect(listener.getClass().getName(), resource);
            }
        }
    }

    private List<ResourcePool> pools() {
        List<Resources> scopes = new ArrayList<>();
        scopes.add(services.getService(Domain.class).getResources());
        for (Application application : applications.enabled()) {
            scopes.add(application.getResources());
            application.getModule().forEach(module -> scopes.add(module.getResources()));
        }
        return scopes.stream().filter(Objects::nonNull).flatMap(this::poolsIn).toList();
    }

    private Stream<ResourcePool> poolsIn(Resources scope) {
        return scope.getResources().stream()
                .filter(ResourcePool.class::isInstance)
                .map(ResourcePool.class::cast)
                .filter(this::mayHoldBranches)
                .filter(pool -> ConnectorsUtil.getResourcesOfPool(scope, pool.getName()).stream()
                        .anyMatch(resource -> ResourcesUtil.createInstance().isEnabled(resource)));
    }

    private boolean mayHoldBranches(ResourcePool pool) {
        if (pool instanceof JdbcConnectionPool database) {
            return "javax.sql.XADataSource".equals(database.getResType());
        }
        if (!(pool instanceof ConnectorConnectionPool connector)) {
            return false;
        }
        String adapter = connector.getResourceAdapterName();
        String support = connector.getTransactionSupport();
        return (support == null || support.equals(ConnectorConstants.XA_TRANSACTION_TX_SUPPORT_STRING))
                && applications.adapters().stream().map(DeployedAdapter::name).noneMatch(adapter::equals)
                && (!adapter.equals(ConnectorConstants.DEFAULT_JMS_ADAPTER) || brokerHasRun());
    }

    /** Asking the built-in broker starts it, and opens its ports. One that never ran has nothing to tell. */
    private boolean brokerHasRun() {
        Dom service = Dom.unwrap(services.getService(Config.class, ServerEnvironment.DEFAULT_INSTANCE_NAME))
                .element("jms-service");
        String type = service == null ? "EMBEDDED" : service.attribute("type");
        return switch (type) {
            case "DISABLED" -> false;
            case "REMOTE" -> true;
            default -> Files.exists(layout.domain().resolve("imq/instances"));
        };
    }

    private static boolean supportsXa(ConnectorConnectionPool pool) throws ConnectorRuntimeException {
        return pool.getTransactionSupport() != null
                || ConnectorRuntime.getRuntime()
                        .getConnectorDescriptor(pool.getResourceAdapterName())
                        .getOutboundResourceAdapter()
                        .getTransSupport()
                        .equals(ConnectorConstants.XA_TRANSACTION_TX_SUPPORT_STRING);
    }
}
