package dev.waybill.micro;

import com.sun.appserv.connectors.internal.api.ConnectorConstants;
import com.sun.enterprise.deployment.EjbMessageBeanDescriptor;
import com.sun.enterprise.deployment.EnvironmentProperty;
import com.sun.enterprise.deployment.JMSConnectionFactoryDefinitionDescriptor;
import com.sun.enterprise.deployment.JMSDestinationDefinitionDescriptor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Gives Waybill what an application asks of the server's own JMS provider, which Micro lacks. */
final class JmsDefaults {
    private static final String WAYBILL = "waybill";

    private JmsDefaults() {}

    static void apply(JMSConnectionFactoryDefinitionDescriptor factory) {
        if (isForWaybill(factory.getResourceAdapter())) {
            factory.setResourceAdapter(WAYBILL);
            // The schema's default is true, but Payara takes a missing <transactional> for false.
            factory.setTransactional(factory.isTransactional());
        }
    }

    static void apply(JMSDestinationDefinitionDescriptor destination) {
        if (isForWaybill(destination.getResourceAdapter())) {
            destination.setResourceAdapter(WAYBILL);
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

    static void apply(EjbMessageBeanDescriptor bean) {
        if (!ConnectorConstants.JMS_MESSAGE_LISTENER.equals(bean.getMessageListenerType())
                || !isForWaybill(bean.getResourceAdapterMid())) {
            return;
        }
        bean.setResourceAdapterMid(WAYBILL);
        boolean hasDestination = Stream.of(
                        bean.getActivationConfigProperties(), bean.getRuntimeActivationConfigProperties())
                .flatMap(properties -> properties.stream().map(EnvironmentProperty::getName))
                .anyMatch(name -> name.equalsIgnoreCase("destinationLookup") || name.equalsIgnoreCase("destination"));
        // This is the bean's mappedName, or its jndi-name in glassfish-ejb-jar.xml.
        if (!hasDestination && !isEmpty(bean.getJndiName())) {
            bean.putRuntimeActivationConfigProperty(
                    new EnvironmentProperty("destinationLookup", bean.getJndiName(), ""));
        }
    }

    private static boolean isForWaybill(@Nullable String adapter) {
        return isEmpty(adapter) || WAYBILL.equals(adapter) || ConnectorConstants.DEFAULT_JMS_ADAPTER.equals(adapter);
    }

    private static boolean isEmpty(@Nullable String text) {
        return text == null || text.isBlank();
    }
}
