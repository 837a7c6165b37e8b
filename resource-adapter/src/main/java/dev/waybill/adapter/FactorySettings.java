package dev.waybill.adapter;

import java.io.Serializable;

/** What a connection factory gives each of its connections. An empty value is one that is not set. */
public record FactorySettings(String clientId, String user, String password, String identity) implements Serializable {
    static final FactorySettings NONE = new FactorySettings("", "", "", "");

    @Override
    public String toString() {
        return "client id '" + clientId + "', user '" + user + "', identity '" + identity + "'";
    }
}
