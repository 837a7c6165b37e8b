package dev.waybill.cli;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/**
 * The JNDI names that an application expects an administrator to have made.
 *
 * @param queues Waybill's name for each, by JNDI name
 * @param topics likewise
 */
record JmsNames(List<String> factories, Map<String, String> queues, Map<String, String> topics) {
    static JmsNames read(SettingSources sources) throws StartFailure {
        List<String> factories =
                SettingSources.items(sources.get("waybill.jms.factories").orElse(""));
        for (String name : factories) {
            requireGlobal("WAYBILL_JMS_FACTORIES", name);
        }
        return new JmsNames(
                factories,
                destinations(
                        "WAYBILL_JMS_QUEUES", sources.get("waybill.jms.queues").orElse("")),
                destinations(
                        "WAYBILL_JMS_TOPICS", sources.get("waybill.jms.topics").orElse("")));
    }

    private static Map<String, String> destinations(String variable, String list) throws StartFailure {
        Map<String, String> destinations = new LinkedHashMap<>();
        for (String item : SettingSources.items(list)) {
            String[] names = item.split("\\s*=\\s*", 2);
            requireGlobal(variable, names[0]);
            // As for a @JMSDestinationDefinition with no destinationName.
            String name = names.length == 1 ? names[0].replace('/', '.') : names[1];
            if (name.isEmpty() || destinations.put(names[0], name) != null) {
                throw new StartFailure(variable + " must give " + names[0] + " one name, as in jms/orders=orders.");
            }
        }
        return destinations;
    }

    /** Payara's admin commands bind nothing under {@code java:}. */
    static void requireGlobal(String variable, String name) throws StartFailure {
        if (!name.matches("[\\p{L}\\p{N}_][\\p{L}\\p{N}_./-]*")) {
            throw new StartFailure(("%s has '%s', which is no JNDI name that the server can bind. Use letters, digits"
                            + " and _ . / -, and put commas between names.")
                    .formatted(variable, name));
        }
    }
}
