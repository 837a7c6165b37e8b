package dev.waybill.door.amqp;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.message.Limits;
import dev.waybill.security.Names;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.apache.qpid.protonj2.engine.Connection;
import org.apache.qpid.protonj2.engine.Link;
import org.apache.qpid.protonj2.engine.Receiver;
import org.apache.qpid.protonj2.engine.Sender;
import org.apache.qpid.protonj2.engine.Session;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.jspecify.annotations.Nullable;

/** Keeps one connection's sessions and links, from their opening to their end. */
final class Links {
    private static final int MOST_LINKS = 4096;

    private final Map<Link<?>, Attached> attached = new LinkedHashMap<>();

    /** These too take memory, until the client answers their end. */
    private final Set<Link<?>> dismissed = new HashSet<>();

    private final Visit visit;
    private final Outlets outlets = new Outlets();
    private final Transactions transactions;
    private final Temporaries temporaries;
    private final Attaching attaching;

    Links(Visit visit, Connection connection) {
        this.visit = visit;
        transactions = new Transactions(visit);
        temporaries = new Temporaries(visit);
        attaching = new Attaching(visit, transactions, temporaries, outlets);
        connection
                .sessionOpenHandler(visit.handler(this::begin))
                .senderOpenHandler(visit.handler(this::attachSender))
                .receiverOpenHandler(visit.handler(this::attachReceiver));
    }

    Visit visit() {
        return visit;
    }

    /** Sends a round of messages, and returns whether there may be more. */
    boolean pump() {
        return outlets.pump();
    }

    void endAll(Ending how) {
        try {
            visit.answers().give();
        } finally {
            List.copyOf(attached.keySet()).forEach(link -> end(link, how));
            temporaries.deleteAll();
        }
    }

    private void begin(Session session) {
        session.closeHandler(visit.handler(ended -> {
                    visit.answers().give();
                    attached.keySet().stream()
                            .filter(link -> link.getSession().equals(session))
                            .toList()
                            .forEach(link -> end(link, Ending.DETACHED));
                    dismissed.removeIf(link -> link.getSession().equals(session));
                    session.close();
                }))
                .open();
    }

    private void attachSender(Sender link) {
        attach(link, () -> attaching.outlet(link, why -> dismiss(link, why)));
    }

    private void attachReceiver(Receiver link) {
        // The library would keep whatever is sent on a link that is refused.
        link.deliveryReadHandler(Inlet::discard);
        attach(link, () -> attaching.inlet(link, why -> dismiss(link, why)));
    }

    private <L extends Link<L>> void attach(L link, Supplier<Attached> opening) {
        if (attached.containsKey(link) || dismissed.contains(link)) {
            throw new WaybillException(
                    ErrorCode.IN_USE,
                    "Two links are named " + Names.quote(link.getName()) + ". Give each link a name of its own");
        }
        Limits.require("Links on one connection", attached.size() + dismissed.size() + 1L, MOST_LINKS);
        link.closeHandler(visit.handler(same -> answerEnd(link, Ending.CLOSED)))
                .detachHandler(visit.handler(same -> answerEnd(link, Ending.DETACHED)));
        try {
            attached.put(link, opening.get());
            link.open();
        } catch (WaybillException e) {
            // An attach with no terminus is how AMQP says that the reason follows.
            dismissed.add(link);
            link.open().setCondition(visit.refusal(e)).close();
        }
    }

    private void answerEnd(Link<?> link, Ending how) {
        visit.answers().give();
        ErrorCondition failure = end(link, how);
        if (!dismissed.remove(link)) {
            link.setCondition(failure);
            if (how == Ending.CLOSED) {
                link.close();
            } else {
                link.detach();
            }
        }
    }

    private void dismiss(Link<?> link, ErrorCondition why) {
        if (attached.containsKey(link)) {
            visit.answers().give();
            end(link, Ending.DETACHED);
        }
        if (link.isLocallyOpen() && dismissed.add(link)) {
            link.setCondition(why);
            link.close();
        }
    }

    /** One link that cannot be tidied must not keep the others' messages. */
    private @Nullable ErrorCondition end(Link<?> link, Ending how) {
        Attached ours = attached.remove(link);
        try {
            if (ours != null) {
                ours.end(how);
            }
            return null;
        } catch (WaybillException e) {
            visit.errors().accept(String.valueOf(e.getMessage()));
            return Conditions.of(e);
        }
    }
}
