package dev.waybill.door.amqp;

import dev.waybill.door.Tally;
import dev.waybill.engine.Engine;
import dev.waybill.engine.door.Doorway;

/** What all of a listener's connections share. */
record House(Doorway doorway, Tally tally, Budget budget) {
    Engine engine() {
        return doorway.engine();
    }
}
