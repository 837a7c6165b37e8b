package dev.waybill.jms.classic;

import dev.waybill.engine.delivery.Transaction;
import org.jspecify.annotations.Nullable;

/** What a server adds to a connection that it hands out. */
public interface Management {
    /** The container's transaction, or null outside one. */
    @Nullable
    Transaction currentTransaction();

    void closed(JmsConnection connection);

    /** It was closed already, perhaps by the server itself. */
    void closedAgain(JmsConnection connection);
}
