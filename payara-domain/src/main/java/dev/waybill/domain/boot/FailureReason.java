package dev.waybill.domain.boot;

import jakarta.resource.ResourceException;
import java.util.Objects;
import java.util.stream.Stream;
import org.glassfish.api.ActionReport;
import org.glassfish.api.deployment.DeploymentContext;
import org.glassfish.internal.data.EngineRef;
import org.glassfish.internal.data.ProgressTracker;
import org.glassfish.internal.deployment.ExtendedDeploymentContext;

/**
 * Has {@code asadmin deploy} say why an adapter refused an MDB, where Payara would name only its outermost exception.
 *
 * <p>Payara's event for a failed deployment races with the answer. So this is a step of the clean-up, which comes before.
 */
final class FailureReason extends EngineRef {
    private FailureReason() {
        super(null, null);
    }

    static void reportFor(DeploymentContext deployment) {
        var tracker = deployment.getTransientAppMetaData(ExtendedDeploymentContext.TRACKER, ProgressTracker.class);
        if (tracker != null) { // create-application-ref has none when it loads nothing here.
            tracker.add("prepared", EngineRef.class, new FailureReason());
        }
    }

    @Override
    public void clean(ExtendedDeploymentContext deployment) {
        ActionReport report = deployment.getActionReport();
        Stream.iterate(report.getFailureCause(), Objects::nonNull, Throwable::getCause)
                .filter(ResourceException.class::isInstance)
                .findFirst()
                .ifPresent(report::setFailureCause);
    }
}
