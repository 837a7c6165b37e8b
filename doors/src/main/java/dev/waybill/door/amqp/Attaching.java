package dev.waybill.door.amqp;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.catalogue.Subscription;
import dev.waybill.engine.catalogue.SubscriptionName;
import dev.waybill.engine.delivery.ConsumerKind;
import dev.waybill.engine.message.Address;
import dev.waybill.security.Principal;
import org.apache.qpid.protonj2.engine.Receiver;
import org.apache.qpid.protonj2.engine.Sender;
import org.apache.qpid.protonj2.types.Symbol;
import org.apache.qpid.protonj2.types.messaging.Source;
import org.apache.qpid.protonj2.types.messaging.Target;
import org.apache.qpid.protonj2.types.messaging.Terminus;
import org.apache.qpid.protonj2.types.messaging.TerminusDurability;
import org.apache.qpid.protonj2.types.messaging.TerminusExpiryPolicy;
import org.apache.qpid.protonj2.types.transactions.Coordinator;
import org.apache.qpid.protonj2.types.transport.ReceiverSettleMode;
import org.apache.qpid.protonj2.types.transport.SenderSettleMode;
import org.jspecify.annotations.Nullable;

/** Makes of a link's terminus the producer, consumer, browser or coordinator that it asks for. A refusal sets no terminus. */
final class Attaching {
    private final Visit visit;
    private final Transactions transactions;
    private final Temporaries temporaries;
    private final Outlets outlets;
    private final Addresses addresses;

    Attaching(Visit visit, Transactions transactions, Temporaries temporaries, Outlets outlets) {
        this.visit = visit;
        this.transactions = transactions;
        this.temporaries = temporaries;
        this.outlets = outlets;
        addresses = new Addresses(visit.house().doorway());
    }

    Attached inlet(Receiver link, Attached.Dismissal dismissal) {
        link.setSource(link.getRemoteSource())
                .setSenderSettleMode(link.getRemoteSenderSettleMode())
                .setReceiverSettleMode(ReceiverSettleMode.FIRST);
        Terminus terminus = link.getRemoteTarget();
        if (terminus instanceof Coordinator) {
            link.setTarget(new Coordinator().setCapabilities(Words.LOCAL_TRANSACTIONS));
            return new Inlet(
                    visit,
                    link,
                    new Coordinating(visit, transactions, link.getConnection().getRemoteProperties()),
                    dismissal);
        }
        Target target = terminus instanceof Target given ? given.copy() : new Target();
        Address destination = null;
        if (target.isDynamic()) {
            destination = temporaries.create(target.getCapabilities());
            target.setAddress(destination.name());
        } else if (target.getAddress() != null && !target.getAddress().isEmpty()) {
            destination = addresses.read(target.getAddress(), Addresses.kindOf(target.getCapabilities()));
            visit.engine().checkSend(visit.principal(), destination);
        }
        link.setTarget(target);
        var inlet = new Inlet(visit, link, new Producing(visit, transactions, addresses, destination), dismissal);
        return target.isDynamic() ? temporaries.tie(requireNonNull(destination), inlet) : inlet;
    }

    Attached outlet(Sender link, Attached.Dismissal dismissal) {
        Terminus target = link.getRemoteTarget();
        link.setTarget(target instanceof Target given ? given : new Target())
                .setSenderSettleMode(link.getRemoteSenderSettleMode())
                .setReceiverSettleMode(link.getRemoteReceiverSettleMode())
                .setOfferedCapabilities(Words.SHARED_SUBSCRIPTIONS);
        Source asked = link.getRemoteSource();
        if (asked == null) {
            return unsubscribing(link, dismissal);
        }
        Source source = asked.copy();
        Filters filters = Filters.of(source.getFilter());
        Address address = source.isDynamic()
                ? temporaries.create(source.getCapabilities())
                : addresses.read(source.getAddress(), Addresses.kindOf(source.getCapabilities()));
        temporaries.requireOwn(address);
        var outlet = new Outlet(visit, link, feed(link, source, address, filters), outlets, dismissal);
        link.setSource(source.isDynamic() ? source.setAddress(address.name()) : source);
        return source.isDynamic() ? temporaries.tie(address, outlet) : outlet;
    }

    private Feed feed(Sender link, Source source, Address address, Filters filters) {
        Principal who = visit.principal();
        boolean settled = link.getRemoteSenderSettleMode() == SenderSettleMode.SETTLED;
        if (address.kind() == Address.Kind.QUEUE) {
            return Words.COPY.equals(source.getDistributionMode())
                    ? new Browsing(visit.engine().browse(who, address.name(), filters.selector(), true), settled)
                    : new Consuming(
                            visit,
                            transactions,
                            visit.engine().consume(who, address.name(), filters.selector(), ConsumerKind.SESSION),
                            settled,
                            () -> {});
        }
        boolean durable = source.getDurable() != null && source.getDurable() != TerminusDurability.NONE;
        boolean shared = Words.has(source.getCapabilities(), Words.SHARED);
        SubscriptionName name = durable || shared ? nameOf(link, source.getCapabilities()) : null;
        var terms = new Subscription(
                address, name, durable, shared, filters.selector(), filters.noLocal() ? visit.clientId() : null);
        return new Consuming(
                visit,
                transactions,
                visit.engine().subscribe(who, terms, ConsumerKind.SESSION),
                settled,
                durable ? () -> visit.engine().unsubscribe(who, requireNonNull(name)) : () -> {});
    }

    /** A client that knows only a durable subscription's name attaches with no source, and then closes the link. */
    private Attached unsubscribing(Sender link, Attached.Dismissal dismissal) {
        SubscriptionName name = nameOf(link, link.getRemoteDesiredCapabilities());
        Subscription terms = visit.house()
                .doorway()
                .durable(visit.principal(), name)
                .orElseThrow(() -> new WaybillException(ErrorCode.NO_SUCH_DESTINATION, "There is no durable " + name));
        link.setSource(new Source()
                .setAddress(terms.topic().name())
                .setDurable(TerminusDurability.UNSETTLED_STATE)
                .setExpiryPolicy(TerminusExpiryPolicy.NEVER)
                .setCapabilities(Words.TOPIC));
        link.creditStateUpdateHandler(visit.handler(same -> {
            if (link.getCredit() > 0) {
                dismissal.dismiss(visit.refusal(new WaybillException(
                        ErrorCode.NOT_SUPPORTED, "To receive from " + name + ", give its topic as the link's source")));
            }
        }));
        return how -> {
            if (how == Ending.CLOSED) {
                visit.engine().unsubscribe(visit.principal(), name);
            }
        };
    }

    /** After a bar comes what only tells a shared subscription's links apart. A global one belongs to no client id. */
    private SubscriptionName nameOf(Sender link, Symbol @Nullable [] capabilities) {
        String name = link.getName();
        boolean suffixed = Words.has(capabilities, Words.SHARED) && name.indexOf('|') > 0;
        return new SubscriptionName(
                Words.has(capabilities, Words.GLOBAL) ? null : visit.clientId(),
                suffixed ? name.substring(0, name.indexOf('|')) : name);
    }
}
