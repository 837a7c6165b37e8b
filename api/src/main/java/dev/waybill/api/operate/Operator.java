package dev.waybill.api.operate;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Looks into queues and the node, and changes many messages at once. A queue here is anything that holds messages: also a
 * subscriber ({@code TOPIC;subscriber;NAME}), a journal or one of the system's queues. Looking needs {@code browse}, and
 * changes nothing. Text that may quote a message is empty for a caller without {@code read-content}.
 */
public interface Operator {
    /** The most messages that one {@link #search} returns. */
    int LARGEST_PAGE = 1000;

    /** Whether Waybill can work. It needs no right, and so gives no detail. */
    Health health();

    /** Needs {@code monitor} on the node. */
    NodeStatus node();

    /** The doors that are configured, on each server of this store. Needs {@code monitor} on the node. */
    List<DoorStatus> doors();

    /**
     * Every queue, topic and subscriber that the caller may browse, and each such journal that is on or holds messages, by name.
     * With {@code monitor} on the node, such a topic comes with all its subscribers.
     */
    List<QueueStatus> queues();

    QueueStatus status(String queue);

    /** Says why a queue's messages are not moving. */
    Diagnosis diagnose(String queue);

    /** The last 15 minutes or more, oldest first. There is a sample every 5 seconds in which the queue changed, and one for now. */
    List<Sample> samples(String queue);

    /**
     * Lists messages in any state, in the queue's order. It looks at a bounded number, so an empty page may have a next one.
     *
     * @param cursor a page's {@link MessagePage#next}, or null to begin
     * @param content false for headers alone. Properties, bodies, a selector and a cause need {@code read-content}
     */
    MessagePage search(String queue, MessageFilter filter, @Nullable String cursor, int limit, boolean content);

    /** Reads one message by its {@link FoundMessage#position}, however deep the queue. Empty once it has left. */
    Optional<FoundMessage> read(String queue, String position, boolean content);

    /** A cursor for {@link #tail}, this many messages before the queue's end. */
    String tailCursor(String queue, int last);

    /**
     * Lists what has arrived since a cursor and is still there, in the order that it came. The page always has a next one, and
     * has examined nothing if nothing is new.
     */
    MessagePage tail(String queue, MessageFilter filter, String cursor, boolean content);

    /**
     * Counts a queue's dead letters by where and why they died. Like a search it looks at a bounded number, so add up the pages.
     */
    DeadLetterPage deadLetters(String queue, @Nullable String cursor);

    /** Sends dead letters back to where they died, with fresh attempts and no expiry. Needs {@code replay} there. */
    Sweep replay(String queue, MessageFilter filter, boolean dryRun);

    /**
     * Moves messages to another queue or a topic, each in one transaction. They keep their ids, and the caller becomes their
     * sender. Needs {@code receive} and {@code purge} on the queue, and {@code send} on the target, which must exist.
     */
    Sweep move(String queue, MessageFilter filter, String target, boolean dryRun);

    Sweep purge(String queue, MessageFilter filter, boolean dryRun);

    /** The prepared XA branches, oldest first. Needs {@code run-xa} on the node. */
    List<InDoubt> inDoubt();

    /**
     * Decides a branch in its transaction manager's place, and is audited. The other resources' branches must be given the same
     * outcome. Needs {@code run-xa} on the node.
     */
    void resolve(String branchId, boolean commit);
}
