package dev.waybill.domain.boot;

import com.sun.enterprise.container.common.spi.util.ComponentEnvManager;
import com.sun.enterprise.deployment.Application;
import com.sun.enterprise.deployment.JMSConnectionFactoryDefinitionDescriptor;
import com.sun.enterprise.deployment.JndiNameEnvironment;
import com.sun.enterprise.deployment.util.DOLUtils;
import java.util.Optional;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import org.glassfish.api.naming.GlassfishNamingManager;
import org.glassfish.api.naming.NamedNamingObjectProxy;
import org.glassfish.api.naming.NamespacePrefixes;
import org.glassfish.hk2.api.ServiceLocator;
import org.glassfish.hk2.utilities.BuilderHelper;
import org.glassfish.hk2.utilities.ServiceLocatorUtilities;

/**
 * Answers for {@code java:comp/DefaultJMSConnectionFactory} with a factory of the caller's own application. Payara's own
 * answer is one object for the life of the server, which would outlive a redeployed adapter.
 */
final class DefaultFactory implements NamedNamingObjectProxy {
    private static final String STANDARD_NAME = "java:comp/DefaultJMSConnectionFactory";
    static final String OWN_NAME = "java:app/waybill/DefaultConnectionFactory";
    private static final String BUILT_IN = "com.sun.enterprise.connectors.jms.system.DefaultJMSConnectionFactory";
    private static final int BUILT_IN_POOL_SIZE = 250;

    private final ServiceLocator services;

    private DefaultFactory(ServiceLocator services) {
        this.services = services;
    }

    static void install(ServiceLocator services) {
        var descriptor = BuilderHelper.createConstantDescriptor(
                new DefaultFactory(services), null, NamedNamingObjectProxy.class, NamespacePrefixes.class);
        descriptor.addMetadata(GlassfishNamingManager.NAMESPACE_METADATA_KEY, STANDARD_NAME);
        descriptor.setRanking(Integer.MAX_VALUE);
        ServiceLocatorUtilities.addOneDescriptor(services, descriptor, false);
    }

    static void defineIn(Application application, String adapter) {
        if (adapterOf(application).isEmpty()) {
            var factory = new JMSConnectionFactoryDefinitionDescriptor();
            factory.setName(OWN_NAME);
            factory.setInterfaceName("jakarta.jms.ConnectionFactory");
            factory.setMaxPoolSize(BUILT_IN_POOL_SIZE);
            application.addResourceDescriptor(factory);
            application.addExtraAttribute(OWN_NAME, adapter);
        }
    }

    /** The name may have a suffix, by which an injected {@code JMSContext} asks for a factory in a transaction. */
    @Override
    @SuppressWarnings("BanJNDI") // The name is in the caller's own java:app.
    public Object handle(String name) throws NamingException {
        if (adapterOf(caller()).isPresent()) {
            return InitialContext.doLookup(OWN_NAME + name.substring(STANDARD_NAME.length()));
        }
        var builtIn = services.getBestDescriptor(BuilderHelper.createContractFilter(BUILT_IN));
        return ((NamedNamingObjectProxy) services.getServiceHandle(builtIn).getService()).handle(name);
    }

    /** A thread outside any application gets an error, lest its messages go to a broker that nobody reads. */
    private Application caller() throws NamingException {
        JndiNameEnvironment caller =
                services.getService(ComponentEnvManager.class).getCurrentJndiNameEnvironment();
        if (caller == null) {
            throw new NamingException(STANDARD_NAME + " can be looked up only on a thread that the server manages");
        }
        return DOLUtils.getApplicationFromEnv(caller);
    }

    /** The adapter that this application's defaults go to, if it is Waybill's. */
    static Optional<String> adapterOf(Application application) {
        return Optional.ofNullable((String) application.getExtraAttribute(OWN_NAME));
    }
}
