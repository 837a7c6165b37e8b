package dev.waybill.console.rest;

import dev.waybill.api.operate.DoorStatus;
import dev.waybill.engine.door.Door;
import dev.waybill.engine.door.DoorProvider;
import dev.waybill.engine.door.Doorway;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Gives {@code GET /doors} something to show, with no socket. The engine finds it as a service. */
public final class StandInDoor implements DoorProvider, Door {
    /** The engine looks for doors only while a setting asks for one. */
    static final String SETTING = "waybill.gateways";

    @Override
    public void open(Doorway doorway, Function<String, Optional<String>> settings, Consumer<Door> opened) {
        opened.accept(this);
    }

    @Override
    public DoorStatus status() {
        return new DoorStatus(
                DoorStatus.Kind.GATEWAY, "old", "here", DoorStatus.State.FAILING, "", 1, 2, "Refused", Instant.EPOCH);
    }

    @Override
    public void close() {}
}
