package dev.waybill.domain.boot;

import java.net.MalformedURLException;
import java.net.URISyntaxException;
import org.glassfish.deployment.common.DeploymentException;
import org.glassfish.internal.api.ClassLoaderHierarchy;
import org.glassfish.internal.api.Globals;
import org.glassfish.internal.deployment.ExtendedDeploymentContext;

/**
 * Payara holds the class loader that reads an archive only weakly until it becomes the thread's. A garbage collection in
 * between fails the deployment of anything with an adapter in it.
 */
final class TemporaryLoader {
    private TemporaryLoader() {}

    /** Makes the loader the thread's at once, as Payara is about to, and makes it anew if it is already gone. */
    static void hold(ExtendedDeploymentContext deployment) {
        ClassLoader loader = deployment.getClassLoader();
        while (loader == null) {
            try {
                deployment.createDeploymentClassLoader(
                        Globals.get(ClassLoaderHierarchy.class), deployment.getArchiveHandler());
            } catch (URISyntaxException | MalformedURLException e) {
                throw new DeploymentException("Cannot read the application's classes", e);
            }
            loader = deployment.getClassLoader();
        }
        Thread.currentThread().setContextClassLoader(loader);
    }
}
