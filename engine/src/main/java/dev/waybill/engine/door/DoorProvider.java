package dev.waybill.engine.door;

import java.util.Optional;
import java.util.function.Consumer;
import java.util.function.Function;

/** Opens the doors of one kind. It is found as a service. */
public interface DoorProvider {
    /**
     * Hands over each door that the settings ask for, as it opens.
     *
     * @param settings gives a setting by its property name
     * @throws WaybillException {@code INVALID_SETTING}, but never because another machine is away
     */
    void open(Doorway doorway, Function<String, Optional<String>> settings, Consumer<Door> opened);
}
