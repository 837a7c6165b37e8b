package dev.waybill.engine.names;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Right;
import dev.waybill.engine.access.Gate;
import dev.waybill.engine.access.Spellings;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.SystemQueues;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Limits;
import dev.waybill.security.Names;
import dev.waybill.security.Principal;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns any name of a queue into its plain one, by which it is stored and guarded. */
public final class Resolver {
    private static final int LONGEST_NAME_CHARS = 65_536;
    private static final Pattern EXCLUSIVE = Pattern.compile("(?i)(.+);\\s*+exclusive");
    private static final Pattern PARTS = Pattern.compile("(?i)([^;@]+)(?:(;\\s*+journal)|;\\s*+subscriber\\s*+;(.+))?");
    private static final Pattern ON_NODE = Pattern.compile("(?i)([^;@]+)@([^;@]+)(;\\s*+journal)?");

    private static final Pattern SYSTEMS_ON_NODE =
            Pattern.compile("(system\\$;(?:temporary;[\\w-]+|[0-9a-f]{8}))@([^;@]+)");

    private final Catalogue catalogue;
    private final Gate gate;
    private final Spellings spellings;
    private final RemoteNames remote;
    private final MsmqNames msmq;

    public Resolver(Catalogue catalogue, Gate gate, Guids guids, OtherNodes others, String node) {
        this.catalogue = catalogue;
        this.gate = gate;
        spellings = new Spellings(gate, catalogue);
        remote = new RemoteNames(others, catalogue, node);
        msmq = new MsmqNames(catalogue.lookups(), spellings, guids, remote);
    }

    /** Whether it is a path name, a format name or a label, and so no JNDI name. */
    public static boolean isMsmqName(String name) {
        return MsmqNames.isOne(name.strip());
    }

    /** For a consumer or a browser. */
    public Target toRead(Principal principal, String name) {
        return single(name, all(principal, Address.queue(name)));
    }

    /** For what concerns a queue or topic as a whole. */
    public Target whole(Principal principal, Address typed) {
        return requireWhole(typed, single(typed.name(), all(principal, typed)));
    }

    /** The same, for a name that may be a topic's. */
    public Address anyKind(Principal principal, String name) {
        return asItIs(whole(principal, Address.queue(name)).address());
    }

    /** Several for a list of format names. */
    public List<Target> toSend(Principal principal, Address typed) {
        List<Target> targets = all(principal, typed);
        for (Target target : targets) {
            if (requireWhole(typed, target).address().isRemote()) {
                remote.requirePeer(typed.name(), target.address().node());
            }
        }
        return targets;
    }

    /** For a door that sends only to what exists. An outgoing queue counts as there, so it is made now. */
    public void makeIfOutgoing(Principal principal, Address address) {
        if (address.isRemote() && !address.isTemporary()) {
            gate.admit(principal, Right.SEND, address);
        }
    }

    /**
     * Has the gate admit the principal to a queue or topic, which is created if it is absent.
     *
     * @return its plain name, which is another's spelling if they have just created it
     */
    public Address admit(Principal principal, Right right, Target target) {
        Target.Path path = target.path();
        if (path == null) {
            gate.admit(principal, right, target.address());
            return target.address();
        }
        // The turn comes before the lock: a trigger is set inside a turn, and comes here for its queue.
        return catalogue.exclusively(() -> {
            synchronized (msmq) {
                Target now = withoutOption(principal, path.text()).get(0);
                gate.admit(principal, right, now.address(), now.firstUse());
                return now.address();
            }
        });
    }

    private List<Target> all(Principal principal, Address typed) {
        String name = typed.name();
        // An earlier release let a queue be called 'Label:x'.
        if (catalogue.named(name) != null
                || (!typed.isRemote() && (typed.isTemporary() || typed.kind() == Address.Kind.TOPIC))) {
            // What holds a remote topic's messages is a queue.
            return List.of(Target.of(typed.isRemote() ? Address.queue(name) : typed));
        }
        Limits.require("Characters in a name", name.length(), LONGEST_NAME_CHARS);
        Matcher parts = ON_NODE.matcher(name);
        if (typed.kind() == Address.Kind.TOPIC && parts.matches() && remote.isThisNode(parts.group(2))) {
            return List.of(Target.of(Address.topic(parts.group(1))));
        }
        parts.usePattern(EXCLUSIVE).reset();
        return parts.matches()
                ? withoutOption(principal, parts.group(1).strip()).stream()
                        .map(Target::withExclusive)
                        .toList()
                : withoutOption(principal, name);
    }

    private List<Target> withoutOption(Principal principal, String name) {
        String folded = name.toLowerCase(Locale.ROOT);
        if (SystemQueues.contains(folded)) {
            return List.of(Target.of(Address.queue(folded)));
        }
        if (MsmqNames.isOne(name)) {
            return msmq.resolve(name, queue -> spellings.isCandidate(principal, queue));
        }
        Matcher parts = SYSTEMS_ON_NODE.matcher(name);
        if (parts.matches()) {
            return List.of(
                    remote.isThisNode(parts.group(2))
                            ? Target.of(asItIs(Address.queue(parts.group(1))))
                            : remote.plain(name, parts.group(1), parts.group(2)));
        }
        if (parts.usePattern(ON_NODE).matches()) {
            if (parts.group(3) == null && parts.group(2).strip().equals(RemoteNames.ANY_NODE)) {
                return List.of(
                        msmq.anywhere(name, parts.group(1).strip(), queue -> spellings.isCandidate(principal, queue)));
            } else if (parts.group(3) == null && !remote.isThisNode(parts.group(2))) {
                return List.of(remote.plain(name, parts.group(1), parts.group(2)));
            }
            msmq.requireThisNode(name, parts.group(2));
            return withoutOption(principal, parts.group(1) + Objects.requireNonNullElse(parts.group(3), ""));
        }
        if (!parts.usePattern(PARTS).matches()) {
            if (name.indexOf('@') >= 0) {
                throw new WaybillException(
                        ErrorCode.INVALID_NAME,
                        Names.quote(name) + " is not of the form QUEUE@NODE, and a name cannot hold @");
            }
            return List.of(Target.of(Address.queue(name)));
        }
        Address address = parts.group(3) == null
                ? Address.queue(spellings.ofPlainName(principal, parts.group(1).strip()))
                : Address.queue(parts.group(1));
        if (parts.group(3) != null) {
            return List.of(Target.of(address).withSubscriber(parts.group(3).strip()));
        }
        return List.of(
                parts.group(2) == null
                        ? Target.of(address)
                        : Target.of(asItIs(address)).withJournal());
    }

    private Address asItIs(Address address) {
        DestinationDefinition definition = catalogue.named(address.name());
        return definition == null ? address : definition.address();
    }

    private static Target single(String name, List<Target> targets) {
        if (targets.size() > 1) {
            throw new WaybillException(
                    ErrorCode.INVALID_NAME, Names.quote(name) + " is a list, which can only be sent to");
        }
        return targets.get(0);
    }

    private static Target requireWhole(Address typed, Target target) {
        if (!target.isWhole() || target.exclusive()) {
            throw new WaybillException(ErrorCode.INVALID_NAME, Names.quote(typed.name()) + " can only be read");
        }
        return target;
    }
}
