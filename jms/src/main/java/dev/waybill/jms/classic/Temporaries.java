package dev.waybill.jms.classic;

import dev.waybill.api.ErrorCode;
import dev.waybill.engine.Engine;
import dev.waybill.engine.message.Address;
import dev.waybill.jms.error.Calls;
import dev.waybill.jms.message.Destinations;
import dev.waybill.jms.message.Temporary;
import dev.waybill.security.Principal;
import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** A connection's temporary queues and topics. It alone may consume from them, and they end with it. */
final class Temporaries {
    private final Engine engine;
    private final Principal principal;
    private final Set<Address> addresses = ConcurrentHashMap.newKeySet();

    Temporaries(Engine engine, Principal principal) {
        this.engine = engine;
        this.principal = principal;
    }

    Temporary create(Address.Kind kind) throws JMSException {
        Address address = Calls.get(() -> engine.createTemporary(principal, kind));
        addresses.add(address);
        return Temporary.of(address, () -> delete(address));
    }

    /** The address of a destination that this connection may read. */
    Address readable(@Nullable Destination destination) throws JMSException {
        Address address = Destinations.toAddress(destination);
        if (address.isTemporary() && !addresses.contains(address)) {
            throw new InvalidDestinationException(
                    "This temporary " + address.kind() + " was deleted, or is another connection's",
                    ErrorCode.NO_SUCH_DESTINATION.name());
        }
        return address;
    }

    /** Call it once the connection's consumers are closed. */
    void deleteAll() throws JMSException {
        for (Address address : List.copyOf(addresses)) {
            delete(address);
        }
    }

    private void delete(Address address) throws JMSException {
        Calls.run(() -> engine.deleteTemporary(principal, address));
        addresses.remove(address);
    }
}
