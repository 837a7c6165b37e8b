package dev.waybill.micro;

import com.sun.appserv.connectors.internal.api.ConnectorConstants;
import com.sun.enterprise.deployment.Application;
import com.sun.enterprise.deployment.EjbMessageBeanDescriptor;
import com.sun.enterprise.deployment.JMSConnectionFactoryDefinitionDescriptor;
import com.sun.enterprise.deployment.JMSDestinationDefinitionDescriptor;
import com.sun.enterprise.deployment.JndiNameEnvironment;
import com.sun.enterprise.deployment.ResourceDescriptor;
import org.glassfish.deployment.common.JavaEEResourceType;
import org.jspecify.annotations.Nullable;

/** Gives Waybill what an application asks of the server's own JMS provider. A Payara Server domain uses this too. */
public final class JmsDefaults {
    /** The stand-alone adapter's name. A module that uses it also runs in an EAR that embeds the adapter. */
    public static final String WAYBILL = "waybill";

    private final String adapter;
    private final boolean hasBroker;

    /**
     * Prepares to name {@code adapter}, which is {@code shop#waybill} if it is in an EAR. Where the server {@code hasBroker},
     * what asks for that broker by name keeps it.
     */
    public JmsDefaults(String adapter, boolean hasBroker) {
        this.adapter = adapter;
        this.hasBroker = hasBroker;
    }

    /** Changes the application's descriptors in memory. */
    public void applyTo(Application application) {
        for (JndiNameEnvironment component : Deployments.components(application)) {
            if (component instanceof EjbMessageBeanDescriptor bean) {
                apply(bean);
            }
            for (ResourceDescriptor factory : component.getResourceDescriptors(JavaEEResourceType.JMSCFDD)) {
                apply((JMSConnectionFactoryDefinitionDescriptor) factory);
            }
            for (ResourceDescriptor destination : component.getResourceDescriptors(JavaEEResourceType.JMSDD)) {
                apply((JMSDestinationDefinitionDescriptor) destination);
            }
        }
    }

    private void apply(JMSConnectionFactoryDefinitionDescriptor factory) {
        if (isForWaybill(factory.getResourceAdapter())) {
            factory.setResourceAdapter(adapter);
            // The schema's default is true, but Payara takes a missing <transactional> for false.
            factory.setTransactional(factory.isTransactional());
        }
    }

    private void apply(JMSDestinationDefinitionDescriptor destination) {
        if (isForWaybill(destination.getResourceAdapter())) {
            destination.setResourceAdapter(adapter);
            destination.setClassName(null); // It can only name another provider's class, or the one that Waybill has.
            boolean named = !isEmpty(destination.getDestinationName())
                    || destination.getProperties().stringPropertyNames().stream()
                            .anyMatch("name"::equalsIgnoreCase);
            if (!named) {
                destination.setDestinationName(
                        destination.getName().replaceFirst("^java:\\w+/", "").replace('/', '.'));
            }
        }
    }

    private void apply(EjbMessageBeanDescriptor bean) {
        if (!ConnectorConstants.JMS_MESSAGE_LISTENER.equals(bean.getMessageListenerType())
                || !isForWaybill(bean.getResourceAdapterMid())) {
            return;
        }
        bean.setResourceAdapterMid(adapter);
    }

    private boolean isForWaybill(@Nullable String named) {
        return isEmpty(named)
                || WAYBILL.equals(named)
                || adapter.equals(named)
                || (!hasBroker && ConnectorConstants.DEFAULT_JMS_ADAPTER.equals(named));
    }

    private static boolean isEmpty(@Nullable String text) {
        return text == null || text.isBlank();
    }
}
