package dev.waybill.jms.extension;

import dev.waybill.api.Caller;
import dev.waybill.api.Origin;
import dev.waybill.api.User;
import dev.waybill.api.Waybill;
import dev.waybill.engine.Engine;
import dev.waybill.security.Principal;
import java.util.Optional;

/** A principal that has signed in to this engine. */
record SignedInCaller(Engine engine, Principal principal) implements Caller {
    @Override
    public Optional<User> user() {
        return engine.signIns().standing(principal);
    }

    @Override
    public Waybill waybill(Origin origin) {
        return new Extensions(engine, principal.from(origin));
    }
}
