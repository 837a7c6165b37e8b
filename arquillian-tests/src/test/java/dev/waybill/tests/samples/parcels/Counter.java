package dev.waybill.tests.samples.parcels;

import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.core.Response;
import java.util.concurrent.CompletionStage;
import org.eclipse.microprofile.reactive.messaging.Channel;
import org.eclipse.microprofile.reactive.messaging.Emitter;

@Path("parcels")
@ApplicationScoped
public class Counter {
    @Inject
    @Channel("accepted")
    Emitter<Parcel> accepted;

    /** Answers once the parcel is on the disk. */
    @POST
    public CompletionStage<Response> accept(Parcel parcel) {
        return accepted.send(parcel).thenApply(stored -> Response.accepted().build());
    }
}
