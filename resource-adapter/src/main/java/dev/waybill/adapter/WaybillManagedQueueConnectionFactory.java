package dev.waybill.adapter;

/** The definition of {@code QueueConnectionFactory}. WildFly tells definitions apart by their class. */
public final class WaybillManagedQueueConnectionFactory extends WaybillManagedConnectionFactory {
    private static final long serialVersionUID = 1L;
}
