package dev.waybill.api.transfer;

import dev.waybill.api.operate.MessageFilter;
import java.util.stream.Stream;

/** Export and import, for one principal. */
public interface Transfers {
    /**
     * The messages that a queue, journal or subscriber holds now, in any state and in the order that they arrived, read as the
     * stream is. They stay as they are. Needs {@code browse} and {@code read-content}.
     */
    Stream<Arrival> export(String queue, MessageFilter filter);

    /**
     * Needs {@code send} on the queue or topic, which must exist unless it is another node's.
     *
     * @param dryRun true to check each message, and store none
     */
    Importer importInto(String destination, boolean dryRun);
}
