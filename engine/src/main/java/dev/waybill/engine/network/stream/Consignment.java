package dev.waybill.engine.network.stream;

import dev.waybill.engine.message.SendOptions;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.store.OpaqueKey;

/**
 * One message as it crosses to its node.
 *
 * @param key tells this send from any other
 * @param deadline by the source's clock, or 0
 * @param stored has the names of its destination's node, but its sender's name on their own. A receipt request's queue id is a token
 */
record Consignment(OpaqueKey key, long deadline, StoredMessage stored) {
    boolean isTraced() {
        return SendOptions.of(stored.message()).traced();
    }
}
