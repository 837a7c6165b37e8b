package dev.waybill.engine.door;

import dev.waybill.api.operate.DoorStatus;

/** A way in or out that works on threads of its own. */
public interface Door extends AutoCloseable {
    /** It never blocks. */
    DoorStatus status();

    /** Returns once it has given back the messages that it held. */
    @Override
    void close();
}
