package dev.waybill.engine.database;

import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.security.Principal;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a database's function has left for the engine, in its caller's transaction. It has checked the caller's rights.
 *
 * @param queue the queue or topic that was sent to, or the queue, journal or subscription that was received from
 * @param receiptsTo the administration queue of a send, or 0
 * @param recipients the queues of a send's named recipients
 * @param stored has its body only where the kind needs it
 */
record Work(
        Kind kind,
        long at,
        Principal by,
        long queue,
        int attempt,
        long receiptsTo,
        List<Long> recipients,
        StoredMessage stored) {
    private static final int FORMAT = 1;

    enum Kind {
        /** The message is in no queue yet. */
        SEND,
        /** It has been put in its queue. */
        SENT,
        RECEIVED,
        RECEIVED_FOR_JOURNAL
    }

    static Work decode(byte[] payload) {
        return new Decoder(payload).expectVersion(FORMAT, "piece of work").checked(Work::read);
    }

    private static Work read(Decoder in) {
        return new Work(
                in.getEnum(Kind.class),
                in.getLong(),
                Principal.parse(in.getString()),
                in.getLong(),
                in.getInt(),
                in.getLong(),
                in.getAll(Decoder::getLong),
                StoredMessage.decode(in.getBytes()));
    }

    /** A send's queue or topic, or null if it has been deleted. */
    @Nullable
    DestinationDefinition destinationIn(Catalogue catalogue) {
        Address to = stored.message().destination();
        return current(catalogue, to.isTemporary() && to.isRemote() ? Address.noticesFor(to.node()) : to, queue);
    }

    /** Null if the name is free, or another's by now. */
    static @Nullable DestinationDefinition current(Catalogue catalogue, Address address, long id) {
        DestinationDefinition now = catalogue.named(address.name());
        return now != null && now.id() == id ? now : null;
    }
}
