package dev.waybill.engine.operate;

import dev.waybill.api.admin.Right;
import dev.waybill.api.operate.MessageFilter;
import dev.waybill.api.transfer.Arrival;
import dev.waybill.api.transfer.Importer;
import dev.waybill.api.transfer.Transfers;
import dev.waybill.engine.Readers;
import dev.waybill.engine.access.Gate;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.delivery.Machinery;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.names.Resolver;
import dev.waybill.engine.protection.Payloads;
import dev.waybill.engine.send.Sender;
import dev.waybill.engine.store.ArrivalOrder;
import dev.waybill.engine.store.Entry;
import dev.waybill.security.Principal;
import java.util.Optional;
import java.util.stream.Stream;

/** Admits one principal's exports and imports. */
public record PrincipalsTransfers(
        Machinery machinery,
        Catalogue catalogue,
        Gate gate,
        Resolver resolver,
        Readers readers,
        Sender sender,
        Principal principal)
        implements Transfers {
    @Override
    public Stream<Arrival> export(String name, MessageFilter filter) {
        LiveQueue queue = readers.existing(principal, name, Right.BROWSE);
        var criteria = new Criteria(machinery, gate, principal, queue, filter);
        readers.admitToContent(principal, queue);
        var order = new ArrivalOrder(machinery.store(), criteria.scan());
        return Stream.generate(() -> next(queue, criteria, order))
                .takeWhile(Optional::isPresent)
                .map(Optional::orElseThrow);
    }

    @Override
    public Importer importInto(String name, boolean dryRun) {
        Address address = resolver.anyKind(principal, name);
        gate.refuseSystemQueue(principal, Right.SEND, address);
        resolver.makeIfOutgoing(principal, address);
        gate.requireEvenIfAbsent(principal, Right.SEND, address.name());
        return new Import(machinery, sender, principal, catalogue.existing(address), dryRun);
    }

    private Optional<Arrival> next(LiveQueue queue, Criteria criteria, ArrivalOrder order) {
        for (Entry entry = order.next(); entry != null; entry = order.next()) {
            gate.require(principal, Right.BROWSE, queue.origin().name());
            gate.require(principal, Right.READ_CONTENT, queue.origin().name());
            Payloads.Opened opened =
                    criteria.admits(entry) ? machinery.payloads().peekOpened(queue, entry) : null;
            if (opened != null
                    && gate.shows(principal, opened.stored(), Right.BROWSE)
                    && criteria.matches(entry, opened.stored())) {
                return Optional.of(describe(queue, entry, opened));
            }
        }
        // The end of a deleted queue must not pass for the end of its messages.
        queue.requireNotDeleted();
        return Optional.empty();
    }

    private Arrival describe(LiveQueue queue, Entry entry, Payloads.Opened opened) {
        StoredMessage stored = opened.stored();
        if (!gate.shows(principal, stored, Right.READ_CONTENT)) {
            throw gate.refuse(
                    principal,
                    Right.READ_CONTENT.toString(),
                    queue.origin().name(),
                    "it holds messages from a queue whose content they may not read, which a filter can leave out");
        }
        return new Arrival(
                WholeMessages.of(machinery.payloads().showTo(principal, stored).message()),
                Walk.positionOf(entry),
                entry.attempts(),
                opened.sealed(),
                stored.isLive() && !stored.marks().replayed(),
                stored.engineProperties(entry));
    }
}
