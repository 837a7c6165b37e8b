package dev.waybill.tests.samples.declared;

import dev.waybill.api.Waybill;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** One bean that requests and deliveries share. */
@ApplicationScoped
public class Porter {
    private final List<String> seen = new CopyOnWriteArrayList<>();

    @Inject
    Waybill waybill;

    public String principal() {
        return waybill.principal();
    }

    public List<String> seen() {
        return seen;
    }
}
