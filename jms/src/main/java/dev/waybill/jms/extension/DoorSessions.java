package dev.waybill.jms.extension;

import dev.waybill.api.Caller;
import dev.waybill.api.Sessions;
import dev.waybill.engine.Engine;
import java.util.Optional;

/** One door's {@link Sessions}, which the engine keeps. */
record DoorSessions(Engine engine, String door) implements Sessions {
    @Override
    public String start(Caller caller) {
        if (caller instanceof SignedInCaller signedIn && signedIn.engine().equals(engine)) {
            return engine.signIns().sessions().start(door, signedIn.principal());
        }
        throw new IllegalArgumentException("The caller did not sign in to this engine");
    }

    @Override
    public Optional<Caller> use(String id) {
        return engine.signIns()
                .sessions()
                .use(door, id)
                .<Caller>map(principal -> new SignedInCaller(engine, principal))
                .filter(caller -> caller.user().isPresent());
    }

    @Override
    public void end(String id) {
        engine.signIns().sessions().end(door, id);
    }
}
