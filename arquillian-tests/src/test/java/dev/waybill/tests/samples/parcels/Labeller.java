package dev.waybill.tests.samples.parcels;

import jakarta.ejb.EJB;
import jakarta.enterprise.context.ApplicationScoped;
import org.eclipse.microprofile.reactive.messaging.Incoming;
import org.eclipse.microprofile.reactive.messaging.Outgoing;

@ApplicationScoped
public class Labeller {
    @EJB
    Tariff tariff;

    /** The parcel is acked once its label is stored. An exception nacks it. */
    @Incoming("parcels")
    @Outgoing("labels")
    public String label(Parcel parcel) {
        return parcel.to() + ": " + tariff.price(parcel.grams());
    }
}
