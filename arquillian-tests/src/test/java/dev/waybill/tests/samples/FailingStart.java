package dev.waybill.tests.samples;

import jakarta.annotation.PostConstruct;
import jakarta.ejb.Singleton;
import jakarta.ejb.Startup;

/** A user's bean that fails its deployment. */
@Singleton
@Startup
public class FailingStart {
    public static final String CAUSE = "shop.url is not set";

    @PostConstruct
    void start() {
        throw new IllegalStateException(CAUSE);
    }
}
