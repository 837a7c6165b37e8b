package dev.waybill.micro;

import com.sun.appserv.connectors.internal.api.ConnectorConstants;
import com.sun.appserv.connectors.internal.api.ConnectorRuntime;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import org.glassfish.api.naming.NamedNamingObjectProxy;
import org.glassfish.internal.api.Globals;
import org.jspecify.annotations.Nullable;

/** Answers for the platform's default connection factory. Micro leaves that name unbound, as it has no broker. */
public final class DefaultConnectionFactory implements NamedNamingObjectProxy {
    private static final String NAME = "java:comp/DefaultJMSConnectionFactory";
    private static final String RESOURCE = "jms/__defaultConnectionFactory";

    /** Called by the server. */
    public DefaultConnectionFactory() {}

    @Override
    @SuppressWarnings("BanJNDI") // The name is a constant.
    public @Nullable Object handle(String name) throws NamingException {
        // An injected JMSContext adds this suffix in a transaction.
        if (name.equals(NAME + ConnectorConstants.PM_JNDI_SUFFIX)) {
            return Globals.get(ConnectorRuntime.class).lookupPMResource(RESOURCE, false);
        }
        return name.equals(NAME) ? InitialContext.doLookup(RESOURCE) : null;
    }
}
