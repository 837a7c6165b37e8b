package dev.waybill.adapter.inbound;

import jakarta.resource.ResourceException;
import jakarta.resource.spi.InvalidPropertyException;
import jakarta.transaction.SystemException;
import jakarta.transaction.TransactionManager;
import java.util.Optional;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/** The activation property {@code transactionTimeout}. WildFly leaves an MDB's own time-out to its adapter. */
final class TransactionTimeout {
    static final String PROPERTY = "transactionTimeout";

    private final @Nullable TransactionManager manager;
    private final int seconds;

    @SuppressWarnings("BanJNDI") // A fixed name in the server's own namespace.
    TransactionTimeout(ActivationProperties properties) throws InvalidPropertyException {
        Optional<Integer> given = properties.count(PROPERTY, Integer.MAX_VALUE);
        seconds = given.orElse(0);
        try {
            manager = given.isEmpty() ? null : InitialContext.doLookup("java:/TransactionManager");
        } catch (NamingException e) {
            throw properties.invalid(
                    PROPERTY, "works on WildFly only. On Payara, set cmt-timeout-in-seconds in glassfish-ejb-jar.xml");
        }
    }

    /** Holds for the transactions that this thread begins until {@link #lift}. */
    void impose() throws ResourceException {
        set(seconds);
    }

    void lift() throws ResourceException {
        set(0);
    }

    private void set(int value) throws ResourceException {
        try {
            if (manager != null) {
                manager.setTransactionTimeout(value);
            }
        } catch (SystemException e) {
            throw new ResourceException("The server refused the bean's " + PROPERTY, e);
        }
    }
}
