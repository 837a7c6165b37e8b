package dev.waybill.door.amqp;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Limits;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.qpid.protonj2.types.Symbol;
import org.jspecify.annotations.Nullable;

/** The temporary queues and topics that one connection has made. Each lasts as long as the link that asked for it. */
final class Temporaries {
    private static final int MOST = 4096;

    private final Set<Address> own = new HashSet<>();
    private final Visit visit;

    Temporaries(Visit visit) {
        this.visit = visit;
    }

    Address create(Symbol @Nullable [] capabilities) {
        Limits.require("Temporary queues and topics of one connection", own.size() + 1L, MOST);
        Address made = visit.engine()
                .createTemporary(
                        visit.principal(), requireNonNullElse(Addresses.kindOf(capabilities), Address.Kind.QUEUE));
        own.add(made);
        return made;
    }

    /** Others may send to one, but not read it. */
    void requireOwn(Address address) {
        if (address.isTemporary() && !own.contains(address)) {
            throw new WaybillException(
                    ErrorCode.NO_SUCH_DESTINATION,
                    "Only the connection that made " + address + " can receive from it, until it is deleted");
        }
    }

    Attached tie(Address address, Attached link) {
        return how -> {
            link.end(how);
            try {
                delete(address);
            } catch (WaybillException e) {
                // One that is still read goes with its connection.
                if (e.code() != ErrorCode.IN_USE) {
                    throw e;
                }
            }
        };
    }

    void deleteAll() {
        List.copyOf(own).forEach(this::delete);
    }

    private void delete(Address address) {
        visit.engine().deleteTemporary(visit.principal(), address);
        own.remove(address);
    }
}
