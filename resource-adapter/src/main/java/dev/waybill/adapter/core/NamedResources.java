package dev.waybill.adapter.core;

import dev.waybill.engine.delivery.XaBranches;
import java.lang.reflect.Constructor;
import javax.transaction.xa.XAResource;
import org.jspecify.annotations.Nullable;

/**
 * Names each XA resource after its store, for WildFly's transaction log.
 *
 * <p>WildFly forgets a commit decision once a resource of the logged name answers without the branch. Left to itself it
 * logs a JNDI name, which an empty store would answer to as well, or for an MDB no name, so that it never forgets.
 */
public final class NamedResources {
    private static final @Nullable Constructor<? extends XAResource> WRAPPER = wildFlysWrapper();

    private NamedResources() {}

    /** On other servers, returns the resource as it is. */
    public static XAResource named(XAResource resource, XaBranches branches) {
        if (WRAPPER == null) {
            return resource;
        }
        try {
            return WRAPPER.newInstance(resource, false, null, "Waybill", "", "waybill:" + branches.storeName());
        } catch (ReflectiveOperationException e) {
            throw new LinkageError("WildFly's XA resource wrapper cannot be made", e);
        }
    }

    private static @Nullable Constructor<? extends XAResource> wildFlysWrapper() {
        try {
            return Class.forName("org.jboss.jca.core.tx.jbossts.XAResourceWrapperImpl")
                    .asSubclass(XAResource.class)
                    .getConstructor(
                            XAResource.class, boolean.class, Boolean.class, String.class, String.class, String.class);
        } catch (ClassNotFoundException anotherServer) {
            return null;
        } catch (NoSuchMethodException e) {
            throw new LinkageError("This WildFly's XA resource wrapper is not the one that Waybill knows", e);
        }
    }
}
