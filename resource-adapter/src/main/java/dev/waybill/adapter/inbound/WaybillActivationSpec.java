package dev.waybill.adapter.inbound;

import dev.waybill.api.ErrorCode;
import dev.waybill.engine.catalogue.SubscriptionName;
import dev.waybill.engine.message.Address;
import dev.waybill.jms.message.Destinations;
import jakarta.jms.Destination;
import jakarta.jms.JMSException;
import jakarta.resource.spi.ActivationSpec;
import jakarta.resource.spi.InvalidPropertyException;
import jakarta.resource.spi.ResourceAdapter;
import java.util.Locale;
import java.util.Objects;
import javax.naming.InitialContext;
import javax.naming.NamingException;
import org.jspecify.annotations.Nullable;

/** An MDB's activation properties. They are kept as typed, so that a bad one can be named in the error. */
public final class WaybillActivationSpec implements ActivationSpec {
    private static final int MAX_CONCURRENCY = 1000;

    private @Nullable ResourceAdapter adapter;
    private String destinationLookup = "";
    private String destinationType = "";
    private String subscriptionDurability = "";
    private String subscriptionName = "";
    private String clientId = "";
    private String messageSelector = "";
    private String acknowledgeMode = "";
    private String concurrency = "8";

    @Override
    public void validate() throws InvalidPropertyException {
        if (destinationLookup.isEmpty()) {
            throw invalid("destinationLookup", "is required: give a queue's name or its JNDI name");
        }
        if (!messageSelector.isEmpty()) {
            throw invalid("messageSelector", "is not in this release of Waybill");
        }
        requireOneOf("acknowledgeMode", acknowledgeMode, "Auto-acknowledge", "Dups-ok-acknowledge");
        requireOneOf("subscriptionDurability", subscriptionDurability, "Durable", "NonDurable");
        declaredKind();
        concurrentDeliveries();
    }

    /** Call it from {@code endpointActivation}: only there does {@code java:app} resolve. */
    @SuppressWarnings("BanJNDI") // The name comes from the deployed archive, never from a message.
    Address resolveDestination() throws InvalidPropertyException {
        Address.Kind declared = declaredKind();
        Object bound;
        try {
            bound = InitialContext.doLookup(destinationLookup);
        } catch (NamingException e) {
            // Taking a mistyped JNDI name for a queue's would leave the bean waiting on an empty queue for ever.
            if (destinationLookup.contains(":") || destinationLookup.contains("/")) {
                throw invalid("destinationLookup", "'" + destinationLookup + "' is not in JNDI: " + e.getMessage());
            }
            return new Address(Objects.requireNonNullElse(declared, Address.Kind.QUEUE), destinationLookup);
        }
        Address address;
        try {
            address = Destinations.toAddress(bound instanceof Destination destination ? destination : null);
        } catch (JMSException e) {
            throw invalid("destinationLookup", "'" + destinationLookup + "' is not a named Waybill queue or topic");
        }
        if (declared != null && declared != address.kind()) {
            throw invalid("destinationType", "says " + declared + ", but destinationLookup gives the " + address);
        }
        return address;
    }

    SubscriptionName subscription() throws InvalidPropertyException {
        if (!subscriptionDurability.equalsIgnoreCase("Durable")) {
            throw invalid("subscriptionDurability", "must be Durable for a topic in this release of Waybill");
        }
        if (subscriptionName.isEmpty()) {
            throw invalid("subscriptionName", "is required for a durable subscription");
        }
        return new SubscriptionName(clientId.isEmpty() ? null : clientId, subscriptionName);
    }

    int concurrentDeliveries() throws InvalidPropertyException {
        int count = concurrency.matches("\\d{1,9}") ? Integer.parseInt(concurrency) : 0;
        if (count < 1 || count > MAX_CONCURRENCY) {
            throw invalid("concurrency", "must be from 1 to " + MAX_CONCURRENCY + ", not '" + concurrency + "'");
        }
        return count;
    }

    private Address.@Nullable Kind declaredKind() throws InvalidPropertyException {
        return switch (destinationType.toLowerCase(Locale.ROOT)) {
            case "" -> null;
            case "jakarta.jms.queue", "javax.jms.queue", "queue" -> Address.Kind.QUEUE;
            case "jakarta.jms.topic", "javax.jms.topic", "topic" -> Address.Kind.TOPIC;
            default ->
                throw invalid(
                        "destinationType",
                        "must be jakarta.jms.Queue or jakarta.jms.Topic, not '" + destinationType + "'");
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

    private static String clean(@Nullable String typed) {
        return typed == null ? "" : typed.strip();
    }

    @Override
    public @Nullable ResourceAdapter getResourceAdapter() {
        return adapter;
    }

    @Override
    public void setResourceAdapter(ResourceAdapter value) {
        adapter = value;
    }

    public String getDestinationLookup() {
        return destinationLookup;
    }

    public void setDestinationLookup(@Nullable String value) {
        destinationLookup = clean(value);
    }

    public String getDestinationType() {
        return destinationType;
    }

    public void setDestinationType(@Nullable String value) {
        destinationType = clean(value);
    }

    public String getSubscriptionDurability() {
        return subscriptionDurability;
    }

    public void setSubscriptionDurability(@Nullable String value) {
        subscriptionDurability = clean(value);
    }

    public String getSubscriptionName() {
        return subscriptionName;
    }

    public void setSubscriptionName(@Nullable String value) {
        subscriptionName = clean(value);
    }

    public String getClientId() {
        return clientId;
    }

    public void setClientId(@Nullable String value) {
        clientId = clean(value);
    }

    public String getMessageSelector() {
        return messageSelector;
    }

    public void setMessageSelector(@Nullable String value) {
        messageSelector = clean(value);
    }

    public String getAcknowledgeMode() {
        return acknowledgeMode;
    }

    public void setAcknowledgeMode(@Nullable String value) {
        acknowledgeMode = clean(value);
    }

    public String getConcurrency() {
        return concurrency;
    }

    public void setConcurrency(@Nullable String value) {
        concurrency = clean(value);
    }
}
