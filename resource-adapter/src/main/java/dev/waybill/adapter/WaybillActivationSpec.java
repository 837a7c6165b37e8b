package dev.waybill.adapter;

import jakarta.resource.spi.ActivationSpec;
import jakarta.resource.spi.ResourceAdapter;
import org.jspecify.annotations.Nullable;

/** An MDB's activation properties. They are kept as typed, so that a bad one can be named in the error. */
public final class WaybillActivationSpec implements ActivationSpec {
    private @Nullable ResourceAdapter adapter;
    private String destinationLookup = "";
    private String destinationType = "";
    private String subscriptionDurability = "";
    private String subscriptionName = "";
    private String clientId = "";
    private String messageSelector = "";
    private String acknowledgeMode = "";
    private String concurrency = "8";

    /** The properties are checked at activation, where JNDI names resolve. */
    @Override
    public void validate() {}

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
