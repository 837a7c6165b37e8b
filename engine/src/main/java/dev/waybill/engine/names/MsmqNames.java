package dev.waybill.engine.names;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.access.Spellings;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.Lookups;
import dev.waybill.engine.catalogue.SystemQueues;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Limits;
import dev.waybill.security.Names;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Path names, format names and labels. They ignore case. */
final class MsmqNames {
    private static final String FORMAT_NAME = "FormatName:";
    private static final String LABEL = "Label:";
    private static final String GUID = "\\{?(\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})}?";
    private static final String QUEUE =
            "(private\\$\\\\)?(?!(?:private|journal|deadletter|xactdeadletter)\\$(?:$|[\\\\;]))([^\\\\;]+?)";

    private static final Pattern PATH = pattern("([^\\\\=]+)\\\\" + QUEUE + "(\\\\journal\\$|;journal)?");
    private static final Pattern DIRECT = pattern("DIRECT=(?:OS|TCP):([^\\\\]+)\\\\" + QUEUE + "(;journal)?");
    private static final Pattern HTTP =
            pattern("DIRECT=HTTPS?://(\\[[^]/]+]|[^/:]+)(?::\\d{1,5})?/msmq/(private\\$/)?([^\\\\;/]+)");
    private static final Pattern SYSTEM_PATH = pattern("([^\\\\=]+)\\\\(journal|deadletter|xactdeadletter)\\$");
    private static final Pattern SYSTEM_DIRECT =
            pattern("DIRECT=(?:OS|TCP):([^\\\\]+)\\\\system\\$;(journal|deadletter|deadxact)");
    private static final Pattern MACHINE = pattern("MACHINE=" + GUID + ";(journal|deadletter|deadxact)");
    private static final Pattern PUBLIC = pattern("PUBLIC=" + GUID + "(;journal)?");
    private static final Pattern PRIVATE = pattern("PRIVATE=" + GUID + "\\\\(\\p{XDigit}{1,8})(;journal)?");
    private static final Pattern UNSUPPORTED = pattern("(DL=|MULTICAST=|CONNECTOR=|DIRECT=(IPX|SPX):).*");

    private final Lookups lookups;
    private final Spellings spellings;
    private final Guids guids;
    private final RemoteNames remote;

    MsmqNames(Lookups lookups, Spellings spellings, Guids guids, RemoteNames remote) {
        this.spellings = spellings;
        this.lookups = lookups;
        this.guids = guids;
        this.remote = remote;
    }

    static boolean isOne(String name) {
        return name.indexOf('\\') >= 0 || begins(name, FORMAT_NAME) || begins(name, LABEL);
    }

    /** Several for a list of format names. A queue that fails the test counts as absent. */
    List<Target> resolve(String name, Predicate<DestinationDefinition> visible) {
        if (begins(name, LABEL)) {
            String label = name.substring(LABEL.length()).strip();
            return List.of(required(
                    name,
                    lookups.labelled(label),
                    visible,
                    remote.listed(one -> !label.isEmpty() && one.label().equalsIgnoreCase(label))));
        }
        if (!begins(name, FORMAT_NAME)) {
            return List.of(one(name, visible));
        }
        String[] elements = name.substring(FORMAT_NAME.length()).split(",", -1);
        Limits.require("Format names in one list", elements.length, Limits.QUEUES_AT_ONCE);
        return Stream.of(elements).map(element -> one(element.strip(), visible)).toList();
    }

    /** The public queue of this name, on whichever node. */
    Target anywhere(String name, String queue, Predicate<DestinationDefinition> visible) {
        return required(
                name,
                lookups.named(queue),
                visible.and(one -> one.settings().isPublic()),
                remote.listed(one -> one.name().equalsIgnoreCase(queue)));
    }

    /** For a journal or one of the system's queues. */
    void requireThisNode(String name, String node) {
        if (!remote.isThisNode(node)) {
            remote.requirePeer(name, Names.fold(node));
            throw new WaybillException(
                    ErrorCode.INVALID_NAME, Names.quote(name) + " can only be read, and only on its own node");
        }
    }

    private Target one(String name, Predicate<DestinationDefinition> visible) {
        Matcher parts = SYSTEM_PATH.matcher(name);
        if (parts.matches() || parts.usePattern(SYSTEM_DIRECT).matches()) {
            requireThisNode(name, parts.group(1));
            return system(parts.group(2));
        }
        if (parts.usePattern(PATH).matches() || parts.usePattern(DIRECT).matches()) {
            if (parts.group(4) == null && !remote.isThisNode(parts.group(1))) {
                return remote.path(
                        name,
                        parts.group(1),
                        parts.group(3).strip(),
                        parts.pattern().equals(PATH) && parts.group(2) == null);
            }
            requireThisNode(name, parts.group(1));
            return withJournal(path(name, parts.group(3).strip(), parts.group(2) == null, visible), parts.group(4));
        }
        if (parts.usePattern(HTTP).matches()) {
            String queue = parts.group(3).strip();
            return remote.isThisNode(parts.group(1)) && !remote.isPeersHost(parts.group(1))
                    ? path(name, queue, parts.group(2) == null, visible)
                    : remote.path(name, parts.group(1), queue, false);
        }
        if (parts.usePattern(MACHINE).matches() && isThisNode(parts.group(1))) {
            return system(parts.group(2));
        }
        // An id names one queue for good, whether it has since been made public or private.
        if (parts.usePattern(PUBLIC).matches()) {
            UUID guid = UUID.fromString(parts.group(1));
            long id = guids.numberIn(guid);
            // A peer can list any id, but one that this node gave out is not theirs.
            List<Target> elsewhere = parts.group(2) == null && id < 0
                    ? remote.listed(one -> one.id().equals(guid))
                    : List.of();
            return withJournal(required(name, lookups.withId(id), visible, elsewhere), parts.group(2));
        }
        if (parts.usePattern(PRIVATE).matches()) {
            long id = Long.parseLong(parts.group(2), 16);
            List<Target> elsewhere =
                    parts.group(3) == null ? remote.numbered(UUID.fromString(parts.group(1)), id) : List.of();
            return withJournal(
                    required(name, lookups.withId(isThisNode(parts.group(1)) ? id : -1), visible, elsewhere),
                    parts.group(3));
        }
        if (UNSUPPORTED.matcher(name).matches()) {
            throw new WaybillException(
                    ErrorCode.NOT_SUPPORTED, "Waybill has no format names like " + Names.quote(name));
        }
        throw new WaybillException(
                ErrorCode.INVALID_NAME,
                Names.quote(name)
                        + " is no path or format name that this node knows, such as .\\private$\\orders or FormatName:DIRECT=OS:.\\private$\\orders");
    }

    private Target path(String name, String queue, boolean isPublic, Predicate<DestinationDefinition> visible) {
        List<DestinationDefinition> found =
                lookups.named(queue).stream().filter(visible).toList();
        if (found.isEmpty()) {
            return new Target(
                    Address.queue(spellings.ofNewQueue(queue)), false, null, false, new Target.Path(name, isPublic));
        }
        Target target = required(name, found, visible, List.of());
        if (!spellings.mayStandFor(found.get(0), queue)) {
            throw new WaybillException(
                    ErrorCode.INVALID_NAME,
                    "%s matches the %s, but an ACL covers only this spelling. Use the plain name of the queue that is meant"
                            .formatted(Names.quote(name), target.address()));
        }
        // In MSMQ the other kind would be another queue, so taking it could mix two streams of messages.
        if (found.get(0).settings().isPublic() != isPublic) {
            throw new WaybillException(
                    ErrorCode.NO_SUCH_DESTINATION,
                    "The %s is %s, so its path is .\\%s%s"
                            .formatted(
                                    target.address(),
                                    isPublic ? "private" : "public",
                                    isPublic ? "private$\\" : "",
                                    target.address().name()));
        }
        return target;
    }

    private boolean isThisNode(String guid) {
        return UUID.fromString(guid).equals(guids.node());
    }

    private static Target required(
            String name,
            List<DestinationDefinition> candidates,
            Predicate<DestinationDefinition> visible,
            List<Target> elsewhere) {
        return single(
                name,
                Stream.concat(
                                candidates.stream().filter(visible).map(one -> Target.of(one.address())),
                                elsewhere.stream())
                        .toList());
    }

    static Target single(String name, List<Target> found) {
        if (found.isEmpty()) {
            throw new WaybillException(ErrorCode.NO_SUCH_DESTINATION, "There is no queue " + Names.quote(name));
        }
        if (found.size() > 1) {
            throw new WaybillException(
                    ErrorCode.INVALID_NAME,
                    "%s matches %d queues. Use the plain name of one".formatted(Names.quote(name), found.size()));
        }
        return found.get(0);
    }

    private static Target system(String word) {
        return Target.of(
                switch (word.toLowerCase(Locale.ROOT)) {
                    case "journal" -> SystemQueues.JOURNAL;
                    case "deadletter" -> SystemQueues.DEAD_LETTERS;
                    default -> SystemQueues.TRANSACTIONAL_DEAD_LETTERS;
                });
    }

    private static Target withJournal(Target queue, @Nullable String suffix) {
        return suffix == null ? queue : queue.withJournal();
    }

    private static boolean begins(String name, String prefix) {
        return name.regionMatches(true, 0, prefix, 0, prefix.length());
    }

    private static Pattern pattern(String expression) {
        return Pattern.compile(expression, Pattern.CASE_INSENSITIVE);
    }
}
