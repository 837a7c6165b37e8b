package dev.waybill.door.amqp;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.message.Limits;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.Map;
import org.apache.qpid.protonj2.types.Binary;
import org.jspecify.annotations.Nullable;

/** One connection's open transactions, by the ids that its client has. */
final class Transactions {
    private static final int MOST = 1024;

    private final Map<Binary, OpenTransaction> open = new HashMap<>();
    private final Visit visit;
    private long lastId;

    Transactions(Visit visit) {
        this.visit = visit;
    }

    Binary begin() {
        Limits.require("Open transactions on one connection", open.size() + 1L, MOST);
        var id = new Binary(ByteBuffer.allocate(Long.BYTES).putLong(++lastId).array());
        open.put(id, new OpenTransaction(visit));
        return id;
    }

    @Nullable
    OpenTransaction find(Binary id) {
        return open.get(id);
    }

    OpenTransaction named(Binary id) {
        OpenTransaction found = open.get(id);
        if (found == null) {
            throw new WaybillException(ErrorCode.ROLLED_BACK, "This connection has no such open transaction");
        }
        return found;
    }

    OpenTransaction remove(Binary id) {
        OpenTransaction found = named(id);
        open.remove(id);
        return found;
    }

    /** Clients do not wait for a send's answer inside a transaction, and would commit the rest without it. */
    void doom(Binary id, WaybillException why) {
        OpenTransaction found = open.get(id);
        if (found != null) {
            found.doom(why);
        }
    }

    void abandon(Binary id) {
        if (open.containsKey(id)) {
            remove(id).rollBack();
        }
    }
}
