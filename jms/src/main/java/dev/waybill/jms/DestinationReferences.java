package dev.waybill.jms;

import java.util.Hashtable;
import javax.naming.Context;
import javax.naming.Name;
import javax.naming.Reference;
import javax.naming.StringRefAddr;
import javax.naming.spi.ObjectFactory;
import org.jspecify.annotations.Nullable;

/** Keeps queues and topics in JNDI. WildFly hides an administered object behind a proxy unless it has a reference. */
public final class DestinationReferences implements ObjectFactory {
    private static final String NAME = "name";

    public DestinationReferences() {}

    static Reference to(Class<?> type, @Nullable String name) {
        return new Reference(
                type.getName(), new StringRefAddr(NAME, name), DestinationReferences.class.getName(), null);
    }

    @Override
    public @Nullable Object getObjectInstance(
            @Nullable Object stored,
            @Nullable Name jndiName,
            @Nullable Context context,
            @Nullable Hashtable<?, ?> environment) {
        if (!(stored instanceof Reference reference
                && reference.get(NAME) instanceof StringRefAddr address
                && address.getContent() instanceof String name)) {
            return null;
        }
        if (reference.getClassName().equals(WaybillQueue.class.getName())) {
            return new WaybillQueue(name);
        }
        return reference.getClassName().equals(WaybillTopic.class.getName()) ? new WaybillTopic(name) : null;
    }
}
