package dev.waybill.adapter;

import jakarta.resource.spi.ActivationSpec;
import jakarta.resource.spi.ResourceAdapter;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An MDB's activation properties. A server finds them by their setters. They are kept as typed, so that a bad one can be
 * named in the error.
 */
public final class WaybillActivationSpec implements ActivationSpec {
    private final Map<String, String> typed = new HashMap<>();
    private @Nullable ResourceAdapter adapter;

    /** The properties are checked at activation, where JNDI names resolve. */
    @Override
    public void validate() {}

    /** What the server has set, by property name. */
    public Map<String, String> properties() {
        return Map.copyOf(typed);
    }

    @Override
    public @Nullable ResourceAdapter getResourceAdapter() {
        return adapter;
    }

    @Override
    public void setResourceAdapter(ResourceAdapter value) {
        adapter = value;
    }

    public void setDestinationLookup(@Nullable String value) {
        put("destinationLookup", value);
    }

    public void setDestinationType(@Nullable String value) {
        put("destinationType", value);
    }

    public void setConnectionFactoryLookup(@Nullable String value) {
        put("connectionFactoryLookup", value);
    }

    public void setMessageSelector(@Nullable String value) {
        put("messageSelector", value);
    }

    public void setAcknowledgeMode(@Nullable String value) {
        put("acknowledgeMode", value);
    }

    public void setSubscriptionDurability(@Nullable String value) {
        put("subscriptionDurability", value);
    }

    public void setSubscriptionName(@Nullable String value) {
        put("subscriptionName", value);
    }

    public void setClientId(@Nullable String value) {
        put("clientId", value);
    }

    public void setIdentity(@Nullable String value) {
        put("identity", value);
    }

    public void setUser(@Nullable String value) {
        put("user", value);
    }

    public void setPassword(@Nullable String value) {
        put("password", value);
    }

    public void setConcurrency(@Nullable String value) {
        put("concurrency", value);
    }

    public void setMaxAttempts(@Nullable String value) {
        put("maxAttempts", value);
    }

    public void setRetryDelay(@Nullable String value) {
        put("retryDelay", value);
    }

    public void setMaxRetryDelay(@Nullable String value) {
        put("maxRetryDelay", value);
    }

    public void setDeadLetterQueue(@Nullable String value) {
        put("deadLetterQueue", value);
    }

    // Other providers' names for the same things, so that their MDBs need no change.

    public void setDestination(@Nullable String value) {
        put("destination", value);
    }

    public void setUserName(@Nullable String value) {
        put("userName", value);
    }

    public void setMaxSession(@Nullable String value) {
        put("maxSession", value);
    }

    public void setMaxSessions(@Nullable String value) {
        put("maxSessions", value);
    }

    public void setEndpointPoolMaxSize(@Nullable String value) {
        put("endpointPoolMaxSize", value);
    }

    public void setTransactionTimeout(@Nullable String value) {
        put("transactionTimeout", value);
    }

    public void setUseJNDI(@Nullable String value) {
        put("useJNDI", value);
    }

    private void put(String name, @Nullable String value) {
        typed.put(name, Objects.requireNonNullElse(value, ""));
    }
}
