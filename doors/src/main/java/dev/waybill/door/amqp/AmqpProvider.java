package dev.waybill.door.amqp;

import dev.waybill.engine.door.Door;
import dev.waybill.engine.door.DoorProvider;
import dev.waybill.engine.door.Doorway;
import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Opens the listener if {@code WAYBILL_AMQP_PORT} is set. */
public final class AmqpProvider implements DoorProvider {
    public AmqpProvider() {}

    @Override
    public void open(Doorway doorway, Function<String, Optional<String>> settings, Consumer<Door> opened) {
        AmqpSettings.read(settings).ifPresent(found -> opened.accept(new AmqpListener(doorway, found)));
    }
}
