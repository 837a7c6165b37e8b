package dev.waybill.domain.boot;

import com.sun.enterprise.transaction.api.ResourceRecoveryManager;
import java.lang.reflect.Method;
import java.util.stream.Stream;
import org.glassfish.hk2.api.ServiceLocator;
import org.glassfish.hk2.utilities.BuilderHelper;
import org.glassfish.hk2.utilities.ServiceLocatorUtilities;

/** Payara's transaction service, whose OSGi bundle does not export these classes. */
final class Jts {
    private final ServiceLocator services;
    private final Class<?> recoveryManager;

    Jts(ServiceLocator services) {
        this.services = services;
        var descriptor =
                services.getBestDescriptor(BuilderHelper.createContractFilter(ResourceRecoveryManager.class.getName()));
        this.recoveryManager = services.reifyDescriptor(descriptor).getImplementationClass();
    }

    /** The recovery manager recovers as it is started, with whatever is there. So Payara gets one that counts as started. */
    void holdOwnRecovery() throws ReflectiveOperationException {
        // By default a transaction waits two minutes for recovery, and then goes ahead.
        System.setProperty("fish.payara.jts.RecoveryResynchTimeout", "0");
        Object idle = recoveryManager.getConstructor().newInstance();
        services.inject(idle);
        var descriptor = BuilderHelper.createConstantDescriptor(idle, null, ResourceRecoveryManager.class);
        descriptor.setRanking(Integer.MAX_VALUE);
        ServiceLocatorUtilities.addOneDescriptor(services, descriptor, false);
    }

    /** The name that recovery takes for its own at this moment. */
    String serverName() {
        return call("Configuration", "getServerName");
    }

    /** A server's name as it appears in branch qualifiers, which have little room. */
    String shortened(String name) {
        return call("DefaultTransactionService", "getAdjustedServerName", name);
    }

    private String call(String type, String name, Object... arguments) {
        try {
            Method method = recoveryManager
                    .getClassLoader()
                    .loadClass("com.sun.jts.CosTransactions." + type)
                    .getDeclaredMethod(
                            name, Stream.of(arguments).map(Object::getClass).toArray(Class<?>[]::new));
            method.setAccessible(true);
            return (String) method.invoke(null, arguments);
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("This is not a Payara Server that Waybill knows", e);
        }
    }
}
