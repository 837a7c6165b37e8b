package dev.waybill.adapter;

import dev.waybill.cdi.Adapter;
import jakarta.jms.ConnectionFactory;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.ConnectionManager;
import jakarta.resource.spi.ManagedConnection;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import java.util.Map;

/** The running adapter, in types that the server's loader and the private one have in common. */
public interface Core extends Adapter {
    /** Applies the server's own declarations, as the store's owner. */
    void declareForServer(Map<String, String> declarations);

    void activate(MessageEndpointFactory endpoints, WaybillActivationSpec spec) throws ResourceException;

    /** Returns once the bean's work in flight is done. */
    void deactivate(MessageEndpointFactory endpoints);

    /** Deactivates every MDB, and waits for the deliveries in flight. */
    void drain();

    /** Opens the doors, and sets off triggers and propagations. */
    void startWork();

    ConnectionFactory connectionFactory(WaybillManagedConnectionFactory managed, ConnectionManager manager);

    ManagedConnection newConnection();

    String storeName();

    /** False for a connection from before the adapter was restarted. */
    boolean owns(ManagedConnection connection);

    /** Waits for the work in flight, and frees the store. */
    void stop();
}
