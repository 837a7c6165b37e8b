package dev.waybill.jms.message;

import dev.waybill.api.ErrorCode;
import dev.waybill.engine.message.Address;
import dev.waybill.jms.WaybillQueue;
import dev.waybill.jms.WaybillTopic;
import jakarta.jms.Destination;
import jakarta.jms.InvalidDestinationException;
import jakarta.jms.JMSException;
import org.jspecify.annotations.Nullable;

/** Converts between JMS destinations and the engine's addresses. */
public final class Destinations {
    private Destinations() {}

    /** Refuses a destination that is null, has no name or is another provider's. */
    public static Address toAddress(@Nullable Destination destination) throws JMSException {
        return toAddress(destination, "The destination");
    }

    static Address toAddress(@Nullable Destination destination, String role) throws JMSException {
        if (destination instanceof WaybillQueue queue) {
            return Address.queue(required(queue.getName(), role));
        } else if (destination instanceof WaybillTopic topic) {
            return Address.topic(required(topic.getName(), role));
        } else if (destination instanceof Temporary temporary) {
            return temporary.address;
        }
        String found =
                destination == null ? "null" : "a " + destination.getClass().getName();
        throw new InvalidDestinationException(
                role + " is " + found + ", not a Waybill queue or topic", ErrorCode.NO_SUCH_DESTINATION.name());
    }

    public static Destination fromAddress(Address address) {
        if (address.isTemporary()) {
            return Temporary.foreign(address);
        }
        return switch (address.kind()) {
            case QUEUE -> new WaybillQueue(address.name());
            case TOPIC -> new WaybillTopic(address.name());
        };
    }

    private static String required(@Nullable String name, String role) throws JMSException {
        if (name == null || name.isEmpty()) {
            throw new InvalidDestinationException(role + " has no name", ErrorCode.INVALID_NAME.name());
        }
        return name;
    }
}
