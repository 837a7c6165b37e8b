package dev.waybill.engine;

import static dev.waybill.engine.Housekeeper.brief;

import dev.waybill.api.admin.Keys;
import dev.waybill.engine.access.Declarations;
import dev.waybill.engine.access.Gate;
import dev.waybill.engine.access.SignIns;
import dev.waybill.engine.admin.Descriptions;
import dev.waybill.engine.audit.Audit;
import dev.waybill.engine.audit.Traffic;
import dev.waybill.engine.backup.Backups;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.catalogue.NodeSettings;
import dev.waybill.engine.catalogue.StoreIdentity;
import dev.waybill.engine.database.Publication;
import dev.waybill.engine.database.WorkFinisher;
import dev.waybill.engine.delivery.AsyncReceives;
import dev.waybill.engine.delivery.Failures;
import dev.waybill.engine.delivery.Loans;
import dev.waybill.engine.delivery.Machinery;
import dev.waybill.engine.delivery.XaBranches;
import dev.waybill.engine.door.Doors;
import dev.waybill.engine.door.Doorway;
import dev.waybill.engine.effects.Effects;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.names.Guids;
import dev.waybill.engine.names.Resolver;
import dev.waybill.engine.network.NetworkService;
import dev.waybill.engine.network.member.Membership;
import dev.waybill.engine.network.route.NodeDirectory;
import dev.waybill.engine.network.stream.EngineParts;
import dev.waybill.engine.network.stream.Gaps;
import dev.waybill.engine.operate.Desk;
import dev.waybill.engine.operate.Doubts;
import dev.waybill.engine.operate.Neighbours;
import dev.waybill.engine.operate.NodeWatch;
import dev.waybill.engine.operate.Statuses;
import dev.waybill.engine.operate.Sweeps;
import dev.waybill.engine.propagation.Propagations;
import dev.waybill.engine.protection.KeyAdministration;
import dev.waybill.engine.protection.KeyRing;
import dev.waybill.engine.protection.Payloads;
import dev.waybill.engine.protection.Protection;
import dev.waybill.engine.send.Forwards;
import dev.waybill.engine.send.Sender;
import dev.waybill.engine.store.Store;
import dev.waybill.engine.trigger.TriggerService;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.Retention;
import dev.waybill.security.keys.KeySettings;
import java.time.InstantSource;
import java.util.List;
import java.util.concurrent.Executor;

/** One engine's parts: how they are joined, and the order in which they start, do their chores and stop. */
final class Assembly {
    final Store store;
    final InstantSource clock;
    final KeyRing keyRing;
    final Catalogue catalogue;
    final Audit audit;
    final Gate gate;
    final Resolver resolver;
    final Protection protection;
    final Declarations declarations;
    final SignIns signIns;
    final Sender sender;
    final Readers readers;
    final AsyncReceives asyncReceives;
    final Descriptions descriptions;
    final Desk desk;
    final TriggerService triggers;
    final Forwards forwards;
    final Propagations propagations;
    final NetworkService network;
    final Doors doors;
    final XaBranches branches;
    final Loans loans;
    final Backups backups;
    final Housekeeper housekeeper;
    private final WorkFinisher work;

    /** @param engine is handed to the parts that act as a door does. None calls it yet */
    Assembly(
            Engine engine,
            Store store,
            KeySettings keys,
            Retention retention,
            InstantSource clock,
            NodeSettings node,
            Executor threads) {
        this.store = store;
        this.clock = clock;
        store.setClock(clock);
        keyRing = new KeyRing(store, keys, clock);
        var identity = new StoreIdentity(store);
        var guids = new Guids(identity);
        audit = new Audit(store, identity, keyRing, clock, node.name(), retention);
        catalogue = new Catalogue(store, audit, keys.masterKeyFile() != null);
        gate = new Gate(store, catalogue, audit, clock);
        var membership = new Membership(store, audit, keyRing, identity, node, clock);
        var directory = new NodeDirectory(store, membership);
        resolver = new Resolver(catalogue, gate, guids, directory, node.name());
        protection = new Protection(store, identity, keyRing, catalogue, audit, membership::name, clock);
        declarations = new Declarations(
                gate,
                catalogue,
                (principal, name) ->
                        resolver.whole(principal, Address.queue(name)).address().name());
        backups = new Backups(gate, audit, keyRing, identity, clock);
        signIns = new SignIns(store, keyRing, gate, audit, clock);

        Payloads payloads = protection.payloads();
        Effects effects = Effects.of(store, catalogue, payloads, new Traffic(audit, catalogue), node, clock);
        var failures = new Failures(store, catalogue, payloads, effects, clock);
        var machinery = new Machinery(store, payloads, effects, failures, clock);
        sender = new Sender(machinery, catalogue, gate, resolver, protection, node);
        readers = new Readers(machinery, catalogue, gate, resolver, declarations, audit);
        asyncReceives = new AsyncReceives(threads);
        descriptions = new Descriptions(machinery, catalogue, gate, resolver, readers, guids);
        branches = new XaBranches(store, identity, clock, node);
        loans = new Loans(store);
        var doubts = new Doubts(machinery, catalogue, gate, branches, audit);
        var neighbours = new Neighbours(store.peers(), catalogue.queues(), node.name(), clock);
        var parts = new EngineParts(
                machinery,
                catalogue,
                gate,
                sender,
                protection.nodeMessages(),
                membership,
                new Gaps(store, audit, clock));
        network = new NetworkService(parts, directory, resolver, guids, node, audit);
        doors = new Doors(new Doorway(engine, store, catalogue, gate, node.name()), store.peers(), gate, clock);
        desk = new Desk(
                machinery,
                gate,
                readers,
                new Statuses(machinery, catalogue, gate, resolver, readers, doubts, neighbours, network.abroad()),
                new Sweeps(machinery, catalogue, gate, resolver, readers, sender, audit),
                doubts,
                doors,
                new NodeWatch(
                        machinery, node, gate, keyRing, keys(Principal.OWNER), doubts, neighbours, network.abroad()));
        forwards = new Forwards(sender, catalogue, gate, resolver);
        propagations = new Propagations(machinery, catalogue, readers, forwards);
        triggers = new TriggerService(engine, store, catalogue, gate, resolver, forwards, audit, clock);
        var orphans = new Orphans(store, catalogue, failures);
        work = new WorkFinisher(machinery, catalogue, audit, threads);
        store.publish(() -> new Publication(node, payloads));
        housekeeper = new Housekeeper(List.of(
                brief(asyncReceives::tick),
                brief(() -> store.maintain(clock.millis())),
                brief(gate::catchUp),
                brief(catalogue.upkeep(clock)::tick),
                brief(loans::tick),
                brief(triggers::tick),
                brief(propagations::tick),
                brief(network::tick),
                brief(doors::tick),
                audit::step,
                brief(branches::finishOverdue),
                brief(protection::tidy),
                brief(desk.statuses()::sampleIfDue),
                orphans::sweep,
                work::step,
                failures::sweepExpired));
    }

    void start(Executor threads) {
        store.setListener(new Listeners(catalogue.queues(), audit, protection, work));
        threads.execute(housekeeper::run);
    }

    Keys keys(Principal principal) {
        return new KeyAdministration(
                protection, gate, principal, (stored, batch) -> sender.sendVerified(principal, stored, batch));
    }

    void close() {
        doors.stop();
        triggers.stop();
        propagations.stop();
        network.stop();
        readers.close();
        housekeeper.stop();
        work.stop();
        try (store) {
            loans.settleAll();
            audit.close();
        } finally {
            catalogue.queues().all().forEach(LiveQueue::wakeAll);
            asyncReceives.close();
        }
    }
}
