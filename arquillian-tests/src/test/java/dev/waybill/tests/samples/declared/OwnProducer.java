package dev.waybill.tests.samples.declared;

import dev.waybill.api.Waybill;
import jakarta.annotation.Resource;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.enterprise.inject.Produces;
import jakarta.jms.ConnectionFactory;

/** What an application did to inject {@link Waybill} before the adapter offered it. */
@ApplicationScoped
public class OwnProducer {
    @Resource
    ConnectionFactory factory;

    @Produces
    Waybill waybill() {
        return Waybill.of(factory);
    }
}
