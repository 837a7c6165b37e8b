package dev.waybill.door.amqp;

import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.store.Entry;
import java.util.function.Consumer;
import org.apache.qpid.protonj2.engine.OutgoingDelivery;
import org.jspecify.annotations.Nullable;

/** Where an outlet's messages come from. */
interface Feed extends Attached {
    /**
     * A message that is about to be sent.
     *
     * @param settled whether the client is to give no outcome
     * @param whenSent is told of the transfer once all of it is written
     * @param whenPassedOver runs instead if it is larger than the client takes
     */
    record Item(
            Entry entry,
            StoredMessage stored,
            boolean settled,
            Consumer<OutgoingDelivery> whenSent,
            Runnable whenPassedOver) {}

    /** Null if there is none just now. It never waits. */
    @Nullable
    Item next();

    /** After a null: has any thread call back once there may be more. Returns the milliseconds after which to look anyway. */
    long awaitMore(Runnable callback);

    /** The client takes no more for now. */
    default void rest() {}

    /** The client has said something of a transfer. */
    void update(OutgoingDelivery transfer);
}
