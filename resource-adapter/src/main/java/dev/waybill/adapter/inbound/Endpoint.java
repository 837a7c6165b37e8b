package dev.waybill.adapter.inbound;

import dev.waybill.adapter.core.NamedResources;
import dev.waybill.engine.delivery.Delivery;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.delivery.XaBranches;
import dev.waybill.jms.classic.Enlistment;
import dev.waybill.jms.classic.Received;
import dev.waybill.jms.error.FailureText;
import jakarta.jms.Message;
import jakarta.jms.MessageListener;
import jakarta.resource.ResourceException;
import jakarta.resource.spi.BootstrapContext;
import jakarta.resource.spi.endpoint.MessageEndpoint;
import jakarta.resource.spi.endpoint.MessageEndpointFactory;
import java.lang.reflect.Method;
import org.jspecify.annotations.Nullable;

/** One bean instance, and the steps of a delivery to it. Used by one thread. */
final class Endpoint implements AutoCloseable {
    private static final Method ON_MESSAGE = onMessage();

    private final BootstrapContext server;
    private final MessageEndpoint bean;
    private final Enlistment enlistment;
    private final boolean transacted;

    private Endpoint(BootstrapContext server, MessageEndpoint bean, Enlistment enlistment, boolean transacted) {
        this.transacted = transacted;
        this.server = server;
        this.bean = bean;
        this.enlistment = enlistment;
    }

    /** If the container refuses, the waiting delivery goes back with no attempt used. */
    static Endpoint create(
            BootstrapContext server, MessageEndpointFactory endpoints, XaBranches branches, Delivery waiting)
            throws ResourceException {
        try {
            var enlistment = new Enlistment(branches);
            boolean transacted = endpoints.isDeliveryTransacted(ON_MESSAGE);
            return new Endpoint(
                    server,
                    endpoints.createEndpoint(NamedResources.named(enlistment, branches)),
                    enlistment,
                    transacted);
        } catch (NoSuchMethodException e) {
            waiting.release();
            throw notAListener(e);
        } catch (ResourceException | RuntimeException | Error e) {
            waiting.release();
            throw e;
        }
    }

    /** Settles the delivery, or leaves it to a prepared branch. Returns false if the bean threw, and so is spent. */
    boolean deliver(Delivery delivery, TransactionTimeout timeout, BeanTracing tracing) throws ResourceException {
        Transaction transaction = null;
        try {
            Message message = Received.toJms(delivery, () -> {});
            beforeDelivery(timeout);
            boolean returned;
            try {
                Transaction outer = containerTransaction();
                delivery.handOver();
                if (outer != null) {
                    outer.addReceive(delivery);
                    transaction = outer;
                }
                returned = invoke(message, delivery, tracing);
                if (transaction != null && delivery.isNotNow()) {
                    server.getTransactionSynchronizationRegistry().setRollbackOnly();
                }
            } finally {
                bean.afterDelivery();
            }
            if (transaction == null && returned) {
                delivery.acknowledge().await();
            }
            return returned;
        } finally {
            // These do nothing once the outcome is settled. If the container failed first, they free the message.
            if (transaction == null) {
                delivery.release();
            } else {
                transaction.rollback();
            }
        }
    }

    @Override
    public void close() {
        bean.release();
    }

    private void beforeDelivery(TransactionTimeout timeout) throws ResourceException {
        enlistment.reset();
        timeout.impose();
        try {
            bean.beforeDelivery(ON_MESSAGE);
        } catch (NoSuchMethodException e) {
            throw notAListener(e);
        } finally {
            timeout.lift();
        }
    }

    /** Null where the bean runs outside a container's transaction. */
    private @Nullable Transaction containerTransaction() throws ResourceException {
        Transaction transaction = transacted ? enlistment.current() : null;
        if (transacted && transaction == null) {
            // Going on would acknowledge a message whose work may roll back.
            throw new ResourceException("The server did not enlist Waybill in the delivery's transaction");
        }
        return transaction;
    }

    private static ResourceException notAListener(NoSuchMethodException cause) {
        return new ResourceException("The bean is not a jakarta.jms.MessageListener", cause);
    }

    private boolean invoke(Message message, Delivery delivery, BeanTracing tracing) {
        try {
            tracing.deliver(message, (MessageListener) bean);
            return true;
        } catch (RuntimeException | Error e) {
            // The container has logged it, and decides the transaction.
            delivery.recordFailure(FailureText.of(e));
            return false;
        }
    }

    private static Method onMessage() {
        try {
            return MessageListener.class.getMethod("onMessage", Message.class);
        } catch (NoSuchMethodException e) {
            throw new LinkageError("MessageListener has no onMessage", e);
        }
    }
}
