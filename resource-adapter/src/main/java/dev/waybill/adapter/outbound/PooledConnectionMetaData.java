package dev.waybill.adapter.outbound;

import dev.waybill.jms.classic.ProviderMetaData;
import jakarta.resource.spi.ManagedConnectionMetaData;

/** What a server shows of a pooled connection. */
final class PooledConnectionMetaData implements ManagedConnectionMetaData {
    private final ProviderMetaData provider = new ProviderMetaData();

    @Override
    public String getEISProductName() {
        return provider.getJMSProviderName();
    }

    @Override
    public String getEISProductVersion() {
        return provider.getProviderVersion();
    }

    /** No limit. */
    @Override
    public int getMaxConnections() {
        return 0;
    }

    /** The principal is in each handle. */
    @Override
    public String getUserName() {
        return "";
    }
}
