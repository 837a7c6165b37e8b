package dev.waybill.adapter.inbound;

import dev.waybill.adapter.WaybillActivationSpec;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.catalogue.Subscription;
import dev.waybill.engine.catalogue.SubscriptionName;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.selector.Selector;
import dev.waybill.jms.message.Destinations;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.resource.spi.InvalidPropertyException;
import java.util.Locale;
import java.util.Objects;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/** What an MDB's activation properties mean. A bad one fails the deployment by name. */
final class ActivationProperties {
    private static final int MAX_CONCURRENCY = 1000;

    private final WaybillActivationSpec spec;

    ActivationProperties(WaybillActivationSpec spec) throws InvalidPropertyException {
        this.spec = spec;
        if (spec.getDestinationLookup().isEmpty()) {
            throw invalid("destinationLookup", "is required: give a queue's name or its JNDI name");
        }
        requireOneOf("acknowledgeMode", spec.getAcknowledgeMode(), "Auto-acknowledge", "Dups-ok-acknowledge");
        requireOneOf("subscriptionDurability", spec.getSubscriptionDurability(), "Durable", "NonDurable");
        declaredKind();
        concurrentDeliveries();
    }

    /** Call it from {@code endpointActivation}: only there does {@code java:app} resolve. */
    @SuppressWarnings("BanJNDI") // The name comes from the deployed archive, never from a message.
    Address resolveDestination() throws InvalidPropertyException {
        Address.Kind declared = declaredKind();
        Object bound;
        try {
            bound = InitialContext.doLookup(spec.getDestinationLookup());
        } catch (NamingException e) {
            // Taking a mistyped JNDI name for a queue's would leave the bean waiting on an empty queue for ever.
            if (spec.getDestinationLookup().contains(":")
                    || spec.getDestinationLookup().contains("/")) {
                throw invalid(
                        "destinationLookup", "'" + spec.getDestinationLookup() + "' is not in JNDI: " + e.getMessage());
            }
            return new Address(Objects.requireNonNullElse(declared, Address.Kind.QUEUE), spec.getDestinationLookup());
        }
        Address address;
        try {
            address = Destinations.toAddress(bound instanceof Destination destination ? destination : null);
        } catch (JMSException e) {
            throw invalid(
                    "destinationLookup", "'" + spec.getDestinationLookup() + "' is not a named Waybill queue or topic");
        }
        if (declared != null && declared != address.kind()) {
            throw invalid("destinationType", "says " + declared + ", but destinationLookup gives the " + address);
        }
        return address;
    }

    Selector selector() throws InvalidPropertyException {
        try {
            return Selector.parse(spec.getMessageSelector());
        } catch (WaybillException e) {
            throw invalid("messageSelector", "is wrong. " + e.getMessage());
        }
    }

    /** MDBs that give one subscription name share it; a bean that gives none has a non-durable one to itself. */
    Subscription subscription(Address topic) throws InvalidPropertyException {
        boolean durable = spec.getSubscriptionDurability().equalsIgnoreCase("Durable");
        if (spec.getSubscriptionName().isEmpty()) {
            if (durable) {
                throw invalid("subscriptionName", "is required for a durable subscription");
            }
            return new Subscription(topic, null, false, false, selector(), null);
        }
        String clientId = spec.getClientId().isEmpty() ? null : spec.getClientId();
        return new Subscription(
                topic, new SubscriptionName(clientId, spec.getSubscriptionName()), durable, true, selector(), null);
    }

    int concurrentDeliveries() throws InvalidPropertyException {
        int count = spec.getConcurrency().matches("\\d{1,9}") ? Integer.parseInt(spec.getConcurrency()) : 0;
        if (count < 1 || count > MAX_CONCURRENCY) {
            throw invalid(
                    "concurrency", "must be from 1 to " + MAX_CONCURRENCY + ", not '" + spec.getConcurrency() + "'");
        }
        return count;
    }

    private Address.@Nullable Kind declaredKind() throws InvalidPropertyException {
        return switch (spec.getDestinationType().toLowerCase(Locale.ROOT)) {
            case "" -> null;
            case "jakarta.jms.queue", "javax.jms.queue", "queue" -> Address.Kind.QUEUE;
            case "jakarta.jms.topic", "javax.jms.topic", "topic" -> Address.Kind.TOPIC;
            default ->
                throw invalid(
                        "destinationType",
                        "must be jakarta.jms.Queue or jakarta.jms.Topic, not '" + spec.getDestinationType() + "'");
        };
    }

    private static void requireOneOf(String property, String value, String first, String second)
            throws InvalidPropertyException {
        if (!value.isEmpty() && !value.equalsIgnoreCase(first) && !value.equalsIgnoreCase(second)) {
            throw invalid(property, "must be " + first + " or " + second + ", not '" + value + "'");
        }
    }

    private static InvalidPropertyException invalid(String property, String problem) {
        return new InvalidPropertyException(
                "The activation property " + property + " " + problem, ErrorCode.INVALID_SETTING.name());
    }
}
