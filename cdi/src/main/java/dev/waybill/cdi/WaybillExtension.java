package dev.waybill.cdi;

import dev.waybill.api.Waybill;
import jakarta.annotation.Priority;
import jakarta.enterprise.event.Observes;
import jakarta.enterprise.inject.Any;
import jakarta.enterprise.inject.Default;
import jakarta.enterprise.inject.spi.AfterBeanDiscovery;
import jakarta.enterprise.inject.spi.AfterDeploymentValidation;
import jakarta.enterprise.inject.spi.Bean;
import jakarta.enterprise.inject.spi.Extension;
import jakarta.enterprise.inject.spi.ProcessBean;
import jakarta.interceptor.Interceptor;

/** Makes {@link Waybill} injectable, unless the application has a bean for it, and applies the application's declarations. */
public class WaybillExtension implements Extension {
    private volatile boolean provided;

    void noteOwnProducer(@Observes ProcessBean<?> event) {
        Bean<?> bean = event.getBean();
        if (bean.getTypes().contains(Waybill.class) && bean.getQualifiers().contains(Default.Literal.INSTANCE)) {
            provided = true;
        }
    }

    void addBean(@Observes AfterBeanDiscovery event) {
        if (!provided) {
            // Asked now, because the bean may be made on a thread that the server does not know.
            Waybill waybill = CurrentApplication.waybill();
            event.addBean()
                    .types(Waybill.class, Object.class)
                    .qualifiers(Default.Literal.INSTANCE, Any.Literal.INSTANCE)
                    .createWith(context -> waybill);
        }
    }

    void declare(@Observes @Priority(Interceptor.Priority.LIBRARY_BEFORE) AfterDeploymentValidation event) {
        CurrentApplication.declare(Thread.currentThread().getContextClassLoader());
    }
}
