package dev.waybill.micro;

import com.sun.enterprise.deployment.DataSourceDefinitionDescriptor;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.ConcurrentHashMap;
import javax.sql.XADataSource;
import org.glassfish.api.deployment.DeploymentContext;
import org.glassfish.api.jdbc.validation.JDBC40ConnectionValidation;
import org.glassfish.deployment.common.DeploymentException;
import org.glassfish.resources.api.Resource;
import org.glassfish.resources.api.ResourceConstants;

/**
 * Keeps an application's own XA data sources from staying out of recovery, which runs before any application is there.
 * A definition that the settings name is replaced with their data source, and any other is refused.
 */
public final class OwnDataSources {
    /** The command sets this, followed by a JNDI name, to the name of the data source in its settings. */
    private static final String REPLACEMENT = "dev.waybill.replacement.";

    private static final String CONFIGURED = "dev.waybill.cli.jdbc.ConfiguredDataSource";
    private static final String VALIDATE = "fish.payara.is-connection-validation-required";
    private static final Map<String, String> REPLACED_IN = new ConcurrentHashMap<>();

    private OwnDataSources() {}

    static void replaceOrCheck(DataSourceDefinitionDescriptor definition, String application, ClassLoader classes) {
        String name = DataSourceDefinitionDescriptor.getJavaName(definition.getName());
        String source = System.getProperty(REPLACEMENT + name);
        if (source != null) {
            requireOneApplication(name, application);
            replace(definition, source);
        } else if (needsRecovery(definition, classes)) {
            String prefix = prefixFor(name);
            throw new DeploymentException(("Its XA data source %s would take no part in recovery, so a crash could lose"
                            + " a transaction. Set %s_JNDI=%s, with %s_URL, _USER and _PASSWORD, and WAYBILL_JDBC_DRIVERS."
                            + " That data source then replaces the application's, whose code stays as it is")
                    .formatted(name, prefix, name, prefix));
        }
    }

    /** Whether a crash can leave a prepared branch in this data source. A Payara Server domain asks this too. */
    public static boolean needsRecovery(DataSourceDefinitionDescriptor definition, ClassLoader classes) {
        return definition.isTransactional()
                && !String.valueOf(definition.getUrl()).startsWith("jdbc:h2:mem:")
                && isXa(definition.getClassName(), classes);
    }

    /** Outside {@code java:global}, two applications may mean different databases by one name. */
    private static void requireOneApplication(String name, String application) {
        String first = REPLACED_IN.computeIfAbsent(name, key -> application);
        if (!first.equals(application) && !name.startsWith("java:global/")) {
            throw new DeploymentException(
                    ("It defines the data source %s, as %s does, and the settings cannot tell the two"
                                    + " apart. Rename one definition, or serve the applications separately")
                            .formatted(name, first));
        }
    }

    /** The definition keeps its pool, and gets its connections from the settings. */
    private static void replace(DataSourceDefinitionDescriptor definition, String source) {
        definition.setClassName(CONFIGURED);
        definition.setUrl(null);
        definition.setUser(null);
        definition.setPassword(null);
        Properties properties = definition.getProperties();
        properties.keySet().removeIf(key -> !key.toString().startsWith("fish.payara."));
        properties.setProperty("source", source);
        if (!properties.containsKey(VALIDATE)) { // The pool then outlives a restart of the database.
            properties.setProperty(VALIDATE, "true");
            properties.setProperty("fish.payara.connection-validation-method", "custom-validation");
            properties.setProperty("fish.payara.validation-classname", JDBC40ConnectionValidation.class.getName());
        }
    }

    /** Looks at the pools of {@code payara-resources.xml} and {@code glassfish-resources.xml}. */
    static void checkResourceFiles(DeploymentContext deployment) {
        @SuppressWarnings("unchecked") // By module, then by kind.
        Map<String, Map<String, List<Resource>>> files =
                deployment.getTransientAppMetaData(ResourceConstants.APP_SCOPED_RESOURCES_MAP, Map.class);
        if (files == null) {
            return;
        }
        files.values().stream()
                .flatMap(kinds -> kinds.values().stream())
                .flatMap(Collection::stream)
                .map(Resource::getAttributes)
                .filter(attributes -> XADataSource.class.getName().equals(attributes.get("res-type")))
                .findFirst()
                .ifPresent(pool -> {
                    String name = String.valueOf(pool.get("name"));
                    throw new DeploymentException(
                            ("The XA pool %s in its resources file would take no part in recovery,"
                                            + " so a crash could lose a transaction. Take it out of that file, and set %s_URL, _USER,"
                                            + " _PASSWORD and _JNDI, and WAYBILL_JDBC_DRIVERS")
                                    .formatted(name, prefixFor(name)));
                });
    }

    private static boolean isXa(String className, ClassLoader application) {
        try {
            return XADataSource.class.isAssignableFrom(application.loadClass(className));
        } catch (ClassNotFoundException e) {
            return false; // It can make no connection, and Payara says so at its first use.
        }
    }

    private static String prefixFor(String jndiName) {
        return "WAYBILL_DATASOURCE_"
                + jndiName.replaceFirst(".*/", "")
                        .replaceAll("[^A-Za-z0-9]+", "_")
                        .toUpperCase(Locale.ROOT);
    }
}
