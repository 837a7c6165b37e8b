package dev.waybill.engine.trigger;

import static java.util.Objects.requireNonNull;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Right;
import dev.waybill.api.trigger.Rule;
import dev.waybill.api.trigger.Trigger;
import dev.waybill.api.trigger.TriggerStatus;
import dev.waybill.engine.Engine;
import dev.waybill.engine.access.Gate;
import dev.waybill.engine.access.Records;
import dev.waybill.engine.audit.Audit;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.names.Resolver;
import dev.waybill.engine.send.Forwards;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Peers;
import dev.waybill.engine.store.Store;
import dev.waybill.security.Names;
import dev.waybill.security.Principal;
import dev.waybill.security.audit.AuditEvent;
import java.time.InstantSource;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** Keeps the triggers, and runs them once a door has started it. Each reads and sends through the engine, as its owner. Thread-safe. */
public final class TriggerService {
    private static final int MAX_FOR_AN_OWNER = 200;

    private final Gate gate;
    private final InstantSource clock;
    private final Records<Definition> records;
    private final Sources sources;
    private final Handlers handlers = new Handlers();
    private final Actions actions;
    private final Calls work = new Calls();
    private final Map<String, Runner> runners = new ConcurrentSkipListMap<>();
    private final Peers peers;
    private final Roster roster;
    private final AtomicLong changes = new AtomicLong();
    private volatile long changesApplied;
    private volatile @Nullable Executor threads;

    /** It does not call the engine yet. */
    public TriggerService(
            Engine engine,
            Store store,
            Catalogue catalogue,
            Gate gate,
            Resolver resolver,
            Forwards forwards,
            Audit audit,
            InstantSource clock) {
        this.gate = gate;
        this.clock = clock;
        sources = new Sources(engine, catalogue, gate, resolver, clock);
        actions = new Actions(gate, forwards, sources, handlers, engine::begin);
        records = new Records<>(
                store, audit, "trigger/", Definition::decode, Definition::encode, changes::incrementAndGet);
        peers = store.peers();
        roster = new Roster(peers, clock);
        catchUp();
    }

    /** Lets the triggers run. The executor must not block. */
    public void start(Executor executor, List<Webhook> webhooks) {
        actions.setWebhooks(webhooks);
        threads = executor;
    }

    /** Called often. */
    public void tick() {
        Executor executor = threads;
        if (executor != null) {
            catchUp();
            roster.tick(runners.values());
            runners.values().forEach(runner -> runner.tick(executor, work));
        }
    }

    /** Lets the messages in hand be finished, and takes no more. */
    public void stop() {
        threads = null;
        runners.values().forEach(Runner::close);
        work.close();
    }

    public void put(Principal principal, Trigger typed) {
        change(typed.name(), () -> define(principal, typed));
    }

    private void define(Principal principal, Trigger typed) {
        String name = Names.checked("trigger", typed.name());
        gate.requireSignedIn(principal, "trigger.put");
        if (principal.kind() == Principal.Kind.COMPANY_USER) {
            throw gate.refuse(
                    principal,
                    "trigger.put",
                    name,
                    "a trigger outlasts a sign-in, and only the company's directory knows if they still have their groups");
        }
        Definition old = records.find(name);
        if (old != null) {
            requireControl(principal, old, "trigger.put");
        }
        if (old == null || !old.isOwnedBy(principal)) {
            requireRoom(principal);
        }
        Conditions.check(typed.rules());
        String queue = sources.admit(principal, typed);
        List<Rule> rules = actions.admit(principal, queue, typed.rules());
        boolean enabled = Objects.requireNonNullElse(typed.enabled(), old == null || old.isEnabled());
        var next = new Definition(
                new Trigger(name, queue, typed.mode(), rules, typed.concurrency(), enabled),
                new Principal(principal.kind(), principal.name()));
        if (old != null && next.equals(old.withEnabled(enabled))) {
            enable(principal, name, enabled);
        } else {
            write(principal, "trigger.put", next, next);
        }
    }

    public void setEnabled(Principal principal, String typedName, boolean enabled) {
        change(typedName, () -> enable(principal, typedName, enabled));
    }

    public boolean remove(Principal principal, String typedName) {
        var found = new AtomicBoolean();
        change(typedName, () -> {
            Definition old = controlled(principal, typedName, "trigger.remove");
            if (old != null) {
                write(principal, "trigger.remove", old, null);
                found.set(true);
            }
        });
        return found.get();
    }

    public List<TriggerStatus> list(Principal principal) {
        gate.requireSignedIn(principal, "trigger.list");
        catchUp();
        BiFunction<Runner, TriggerStatus, TriggerStatus> onAllNodes = roster.read();
        return runners.values().stream()
                .filter(runner -> controls(principal, runner.definition()))
                .map(runner -> onAllNodes.apply(
                        runner, runner.status(runner.definition().isOwnedBy(principal), threads != null)))
                .toList();
    }

    /** Returns what withdraws the handler. */
    public Runnable register(Principal principal, String typedName, Outlet handler) {
        String name = Names.checked("handler", typedName);
        gate.requireSignedIn(principal, "trigger.register");
        Runnable withdraw = handlers.register(principal, name, handler);
        nudgeTriggersOf(principal);
        return () -> {
            withdraw.run();
            nudgeTriggersOf(principal);
        };
    }

    private void enable(Principal principal, String typedName, boolean enabled) {
        String action = enabled ? "trigger.enable" : "trigger.disable";
        Definition old = controlled(principal, typedName, action);
        if (old == null) {
            throw new WaybillException(ErrorCode.NO_SUCH_DESTINATION, "There is no trigger " + Names.quote(typedName));
        }
        if (old.isEnabled() != enabled) {
            Definition next = old.withEnabled(enabled);
            write(principal, action, next, next);
        }
    }

    private void change(String typedName, Runnable change) {
        String name = Names.checked("trigger", typedName);
        Definition before = records.find(name);
        records.change(change);
        catchUp();
        Definition after = records.find(name);
        if (before != null && before.isConsumer() && (after == null || !after.isEnabled())) {
            roster.awaitRest(name);
        }
    }

    /** Brings the runners in line with the records. Not inside a change: closing a runner waits for threads that may need one. */
    private void catchUp() {
        records.catchUp();
        if (changesApplied == changes.get()) {
            return;
        }
        synchronized (runners) {
            long seen = changes.get();
            Map<String, Definition> wanted = records.all();
            runners.keySet().stream()
                    .filter(name -> !wanted.containsKey(name))
                    .forEach(name -> requireNonNull(runners.remove(name)).close());
            wanted.values().forEach(this::run);
            changesApplied = seen;
        }
    }

    private void run(Definition definition) {
        String name = definition.trigger().name();
        Runner old = runners.get(name);
        if (old != null && old.definition().withEnabled(definition.isEnabled()).equals(definition)) {
            if (old.definition().isEnabled() != definition.isEnabled()) {
                old.setEnabled(definition.isEnabled());
            }
            return;
        }
        if (old != null) {
            old.close();
        }
        var conditions = new Conditions(definition.trigger().rules());
        Feed feed = sources.feed(definition, conditions.selector());
        Post post = old == null ? new Post(peers, name) : old.post;
        runners.put(name, new Runner(definition, conditions, feed, actions, clock, post, this::catchUp));
    }

    private void write(Principal by, String action, Definition subject, @Nullable Definition value) {
        String name = subject.trigger().name();
        records.write(new Batch(), name, value, new AuditEvent(by, action, name, true, subject.summary()));
    }

    private void nudgeTriggersOf(Principal owner) {
        runners.values().stream()
                .filter(runner -> runner.definition().isOwnedBy(owner))
                .forEach(Runner::nudge);
    }

    private @Nullable Definition controlled(Principal principal, String typedName, String action) {
        gate.requireSignedIn(principal, action);
        Definition definition = records.find(Names.checked("trigger", typedName));
        if (definition != null) {
            requireControl(principal, definition, action);
        }
        return definition;
    }

    /** The refusal does not name the queue, which the caller may not know of. */
    private void requireControl(Principal principal, Definition definition, String action) {
        if (!controls(principal, definition)) {
            throw gate.refuse(
                    principal,
                    action,
                    definition.trigger().name(),
                    "that trigger is somebody else's, so it needs 'configure' on its queue");
        }
    }

    /** An owner needs no right, so that one who has lost theirs can still tidy up. */
    private boolean controls(Principal principal, Definition definition) {
        return definition.isOwnedBy(principal)
                || gate.allows(
                        principal,
                        Right.CONFIGURE,
                        Sources.guardOf(definition.trigger().queue()));
    }

    private void requireRoom(Principal owner) {
        if (records.all().values().stream()
                        .filter(definition -> definition.isOwnedBy(owner))
                        .count()
                >= MAX_FOR_AN_OWNER) {
            throw new WaybillException(
                    ErrorCode.TOO_LARGE, "'%s' has %d triggers, which is the limit".formatted(owner, MAX_FOR_AN_OWNER));
        }
    }
}
