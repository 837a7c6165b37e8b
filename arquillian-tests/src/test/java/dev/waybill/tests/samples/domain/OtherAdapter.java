package dev.waybill.tests.samples.domain;

import jakarta.resource.spi.ConnectionManager;
import jakarta.resource.spi.ConnectionRequestInfo;
import jakarta.resource.spi.ManagedConnection;
import jakarta.resource.spi.ManagedConnectionFactory;
import java.io.PrintWriter;
import java.lang.reflect.Proxy;
import java.util.Set;
import javax.security.auth.Subject;

/** Another vendor's adapter with XA, which can do no more than answer that it has nothing in doubt. */
@SuppressWarnings({"serial", "rawtypes"})
public class OtherAdapter implements ManagedConnectionFactory {
    public static final String DESCRIPTOR = """
            <connector xmlns="https://jakarta.ee/xml/ns/jakartaee" version="2.1"><resourceadapter><outbound-resourceadapter>
              <connection-definition>
                <managedconnectionfactory-class>%s</managedconnectionfactory-class>
                <connectionfactory-interface>java.lang.CharSequence</connectionfactory-interface>
                <connectionfactory-impl-class>java.lang.String</connectionfactory-impl-class>
                <connection-interface>java.lang.CharSequence</connection-interface>
                <connection-impl-class>java.lang.String</connection-impl-class>
              </connection-definition>
              <transaction-support>XATransaction</transaction-support>
            </outbound-resourceadapter></resourceadapter></connector>
            """.formatted(OtherAdapter.class.getName());

    @Override
    public ManagedConnection createManagedConnection(Subject subject, ConnectionRequestInfo request) {
        return (ManagedConnection) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {ManagedConnection.class},
                (proxy, method, arguments) ->
                        method.getName().equals("getXAResource") ? new Stall("never", null) : null);
    }

    @Override
    public Object createConnectionFactory(ConnectionManager manager) {
        return "other";
    }

    @Override
    public Object createConnectionFactory() {
        return "other";
    }

    @Override
    public ManagedConnection matchManagedConnections(Set candidates, Subject subject, ConnectionRequestInfo request) {
        return null;
    }

    @Override
    public void setLogWriter(PrintWriter out) {}

    @Override
    public PrintWriter getLogWriter() {
        return null;
    }
}
