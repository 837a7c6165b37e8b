package dev.waybill.adapter;

/** The definition of {@code TopicConnectionFactory}. WildFly tells definitions apart by their class. */
public final class WaybillManagedTopicConnectionFactory extends WaybillManagedConnectionFactory {
    private static final long serialVersionUID = 1L;
}
