package dev.waybill.engine.trigger;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.trigger.Rule;
import dev.waybill.api.trigger.Trigger;
import dev.waybill.engine.access.Gate;
import dev.waybill.engine.delivery.Transaction;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.send.Forwards;
import dev.waybill.security.Names;
import dev.waybill.security.Principal;
import java.util.EnumSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Checks and runs rules' actions, as the trigger's owner. */
final class Actions {
    /** These say nothing against the message in hand. */
    private static final Set<ErrorCode> NOT_NOW = EnumSet.of(
            ErrorCode.FULL,
            ErrorCode.DISABLED,
            ErrorCode.BUSY,
            ErrorCode.CLOSED,
            ErrorCode.KEY_UNAVAILABLE,
            ErrorCode.SIGNATURE_REFUSED,
            ErrorCode.STORE_UNAVAILABLE);

    private final Gate gate;
    private final Forwards forwards;
    private final Sources sources;
    private final Handlers handlers;
    private final Supplier<Transaction> transactions;
    private volatile Map<String, Webhook> webhooks = Map.of();

    Actions(Gate gate, Forwards forwards, Sources sources, Handlers handlers, Supplier<Transaction> transactions) {
        this.gate = gate;
        this.forwards = forwards;
        this.sources = sources;
        this.handlers = handlers;
        this.transactions = transactions;
    }

    void setWebhooks(List<Webhook> listed) {
        webhooks = listed.stream().collect(Collectors.toUnmodifiableMap(Webhook::name, webhook -> webhook));
    }

    /** Gives the rules with their targets as stored, or refuses them. No queue is created until all have been checked. */
    List<Rule> admit(Principal owner, String queue, List<Rule> typed) {
        List<Rule> rules = typed.stream().map(rule -> check(owner, queue, rule)).toList();
        typed.stream()
                .filter(rule -> rule.action() == Rule.Action.FORWARD)
                .forEach(rule -> forwards.admit(owner, rule.target()));
        return rules;
    }

    /** A handler may come later. */
    private Rule check(Principal owner, String queue, Rule rule) {
        String target =
                switch (rule.action()) {
                    case HANDLER -> Names.checked("handler", rule.target());
                    case WEBHOOK -> webhook(owner, rule.target()).name();
                    case FORWARD -> checkForward(owner, queue, rule.target());
                };
        return new Rule(rule.conditions(), rule.action(), target);
    }

    /** Gives the target's plain name, or refuses it. */
    private String checkForward(Principal owner, String queue, String typed) {
        Address target = forwards.resolve(owner, typed);
        if (target.isTemporary() || target.name().equals(queue)) {
            throw new WaybillException(
                    ErrorCode.INVALID_NAME, "A trigger cannot forward to its own queue, or to a temporary one");
        }
        forwards.check(owner, sources.settingsOf(queue), target);
        return target.name();
    }

    /** Throws for what would fail every message alike. It runs before each is taken, so none uses an attempt on it. */
    void requireReady(Definition definition) {
        for (Rule rule : definition.trigger().rules()) {
            if (rule.action() == Rule.Action.FORWARD) {
                forwards.requireReady(
                        definition.owner(),
                        sources.settingsOf(definition.trigger().queue()),
                        rule.target());
            } else {
                outlet(definition.owner(), rule);
            }
        }
    }

    /** Whether this node has all the trigger's handlers and webhooks. */
    boolean hasOutlets(Definition definition) {
        return definition.trigger().rules().stream().allMatch(rule -> switch (rule.action()) {
            case HANDLER -> handlers.find(definition.owner(), rule.target()) != null;
            case WEBHOOK -> webhooks.containsKey(rule.target());
            case FORWARD -> true;
        });
    }

    /** On success the message is settled, and otherwise nothing has been committed. */
    Outcome run(Definition definition, List<Rule> rules, Feed.Taken taken) {
        if (rules.isEmpty()) {
            return new Outcome.Failed("The message met a rule only while it was encrypted");
        }
        Transaction transaction = transactions.get();
        try {
            // Forwards take effect only at the commit. They come first so that one that is refused repeats no call.
            List<String> targets = rules.stream()
                    .filter(rule -> rule.action() == Rule.Action.FORWARD)
                    .map(Rule::target)
                    .distinct()
                    .toList();
            for (String target : targets) {
                forwards.send(definition.owner(), target, targets.size(), taken.stored(), taken.summary(), transaction);
            }
            transaction.requireRoomForSends(taken.entry());
            for (Rule rule : rules) {
                Outcome outcome = rule.action() == Rule.Action.FORWARD ? Outcome.DONE : call(definition, rule, taken);
                if (!(outcome instanceof Outcome.Done)) {
                    return outcome;
                }
            }
            taken.complete(transaction);
            return Outcome.DONE;
        } catch (WaybillException e) {
            if (e.code() == ErrorCode.OUTCOME_UNKNOWN) {
                throw e;
            }
            String reason = String.valueOf(e.getMessage());
            return NOT_NOW.contains(e.code()) ? new Outcome.NotNow(reason) : new Outcome.Failed(reason);
        } finally {
            transaction.rollback();
        }
    }

    private Outcome call(Definition definition, Rule rule, Feed.Taken taken) {
        Trigger trigger = definition.trigger();
        Outcome outcome = outlet(definition.owner(), rule)
                .deliver(new Outlet.Firing(
                        trigger.name(),
                        trigger.queue(),
                        taken.stored().message().withoutSendOptions(),
                        taken.stored().engineProperties(taken.entry()),
                        taken.attempt(),
                        taken::reject));
        String subject = "The " + rule.action() + " '" + rule.target() + "' ";
        if (outcome instanceof Outcome.Failed failure) {
            return new Outcome.Failed(subject + failure.summary(), subject + failure.inFull());
        }
        return outcome instanceof Outcome.NotNow notNow ? new Outcome.NotNow(subject + notNow.reason()) : outcome;
    }

    private Outlet outlet(Principal owner, Rule rule) {
        if (rule.action() == Rule.Action.WEBHOOK) {
            return webhook(owner, rule.target()).outlet();
        }
        Outlet handler = handlers.find(owner, rule.target());
        if (handler == null) {
            throw new WaybillException(
                    ErrorCode.CLOSED, "'%s' has no handler or observer '%s' running".formatted(owner, rule.target()));
        }
        return handler;
    }

    private Webhook webhook(Principal owner, String typed) {
        String name = Names.checked("webhook", Webhook.fold(typed));
        Webhook webhook = webhooks.get(name);
        if (webhook == null) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING,
                    "The server lists no webhook '%s'. To list it, set %s"
                            .formatted(name, Webhook.variable(name, "url")));
        }
        if (!gate.isAmong(owner, webhook.allowed())) {
            throw gate.refuse(
                    owner, "webhook", name, "the server's " + Webhook.variable(name, "allow") + " does not name them");
        }
        return webhook;
    }
}
