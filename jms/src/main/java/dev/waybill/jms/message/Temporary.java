package dev.waybill.jms.message;

import dev.waybill.engine.message.Address;
import dev.waybill.jms.error.Unchecked;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.jms.TemporaryQueue;
import jakarta.jms.TemporaryTopic;
import org.jspecify.annotations.Nullable;

/** A temporary queue or topic. Only the object that its connection made can delete it; a reply-to cannot. */
public abstract sealed class Temporary implements Destination {
    final Address address;
    private final Unchecked.Action deletion;

    private Temporary(Address address, Unchecked.Action deletion) {
        this.address = address;
        this.deletion = deletion;
    }

    public static Temporary of(Address address, Unchecked.Action deletion) {
        return address.kind() == Address.Kind.QUEUE ? new OfQueue(address, deletion) : new OfTopic(address, deletion);
    }

    static Temporary foreign(Address address) {
        return of(address, () -> {
            throw new jakarta.jms.IllegalStateException(
                    "Only the connection that made a temporary destination deletes it");
        });
    }

    public final void delete() throws JMSException {
        deletion.run();
    }

    @Override
    public final boolean equals(@Nullable Object other) {
        return other instanceof Temporary that && address.equals(that.address);
    }

    @Override
    public final int hashCode() {
        return address.hashCode();
    }

    @Override
    public final String toString() {
        return address.name();
    }

    private static final class OfQueue extends Temporary implements TemporaryQueue {
        OfQueue(Address address, Unchecked.Action deletion) {
            super(address, deletion);
        }

        @Override
        public String getQueueName() {
            return address.name();
        }
    }

    private static final class OfTopic extends Temporary implements TemporaryTopic {
        OfTopic(Address address, Unchecked.Action deletion) {
            super(address, deletion);
        }

        @Override
        public String getTopicName() {
            return address.name();
        }
    }
}
