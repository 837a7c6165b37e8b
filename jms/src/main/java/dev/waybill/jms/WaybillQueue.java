package dev.waybill.jms;

import jakarta.jms.Queue;
import java.io.Serializable;
import java.util.Objects;
import javax.naming.Reference;
import javax.naming.Referenceable;
import org.jspecify.annotations.Nullable;

/** Names a queue. It is a JavaBean so that a server can make one as an administered object. */
public final class WaybillQueue implements Queue, Referenceable, Serializable {
    private static final long serialVersionUID = 1L;

    private @Nullable String name;

    public WaybillQueue() {}

    public WaybillQueue(String name) {
        setName(name);
    }

    public @Nullable String getName() {
        return name;
    }

    /** Spaces around the name do not count. */
    public void setName(@Nullable String name) {
        this.name = name == null ? null : name.strip();
    }

    @Override
    public @Nullable String getQueueName() {
        return name;
    }

    @Override
    public Reference getReference() {
        return DestinationReferences.to(getClass(), name);
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof WaybillQueue that && Objects.equals(name, that.name);
    }

    @Override
    public int hashCode() {
        return Objects.hashCode(name);
    }

    @Override
    public String toString() {
        return name == null ? "(nameless queue)" : name;
    }
}
