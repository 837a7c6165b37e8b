package dev.waybill.cli;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Deploys {@code waybill.rar}, and binds its connection factories and destinations. */
final class Adapter {
    static final String NAME = "waybill";

    private static final String POOL = "waybill";
    private static final String DEFAULT_FACTORY = "jms/__defaultConnectionFactory";

    private Adapter() {}

    /** The default factory also serves recovery, which reaches an adapter only through a resource that a command made. */
    static void deploy(PayaraMicro payara, Path archive, JmsNames names) throws StartFailure {
        String problem = "Cannot start the Waybill adapter";
        payara.run(problem, "deploy", new Application(NAME, archive).deployArguments());
        payara.run(
                problem,
                "create-connector-connection-pool",
                List.of(
                        "--raname=" + NAME,
                        "--connectiondefinition=jakarta.jms.ConnectionFactory",
                        "--transactionsupport=XATransaction",
                        // A connection is only a place in a transaction, so no thread need wait for one.
                        "--maxpoolsize=1024",
                        POOL));
        bindFactory(payara, problem, DEFAULT_FACTORY);
        payara.run(problem, "ping-connection-pool", List.of(POOL));
        for (String factory : names.factories()) {
            if (!factory.equals(DEFAULT_FACTORY)) {
                bindFactory(payara, "Cannot bind " + factory + " of WAYBILL_JMS_FACTORIES", factory);
            }
        }
        bindDestinations(payara, "WAYBILL_JMS_QUEUES", "jakarta.jms.Queue", names.queues());
        bindDestinations(payara, "WAYBILL_JMS_TOPICS", "jakarta.jms.Topic", names.topics());
    }

    static String storeName(PayaraMicro payara) {
        try {
            return (String) call(payara.classes(), "storeName").orElseThrow();
        } catch (ReflectiveOperationException e) {
            throw new IllegalStateException("The adapter does not name its store: " + ServerLog.rootCause(e), e);
        }
    }

    /** Calls a method of the adapter, if it is running. Its classes and Payara's are out of this loader's sight. */
    static Optional<Object> call(ClassLoader server, String method) throws ReflectiveOperationException {
        Class<?> registry = server.loadClass("com.sun.enterprise.connectors.ConnectorRegistry");
        Object active = registry.getMethod("getActiveResourceAdapter", String.class)
                .invoke(registry.getMethod("getInstance").invoke(null), NAME);
        if (active == null) {
            return Optional.empty();
        }
        Object bean = active.getClass().getMethod("getResourceAdapter").invoke(active);
        return Optional.ofNullable(bean.getClass().getMethod(method).invoke(bean));
    }

    private static void bindFactory(PayaraMicro payara, String problem, String jndiName) throws StartFailure {
        payara.run(problem, "create-connector-resource", List.of("--poolname=" + POOL, jndiName));
    }

    private static void bindDestinations(PayaraMicro payara, String variable, String type, Map<String, String> names)
            throws StartFailure {
        for (var name : names.entrySet()) {
            payara.run(
                    "Cannot bind " + name.getKey() + " of " + variable,
                    "create-admin-object",
                    List.of(
                            "--raname=" + NAME,
                            "--restype=" + type,
                            "--property",
                            PayaraMicro.property("name", name.getValue()),
                            name.getKey()));
        }
    }
}
