package dev.waybill.engine.effects;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.MessageEvent;
import dev.waybill.api.QueueSettings;
import dev.waybill.engine.audit.Traffic;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.catalogue.SystemQueues;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.DeadLetter;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.protection.Payloads;
import dev.waybill.engine.store.Batch;
import dev.waybill.security.Principal;
import java.time.Instant;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/** Makes dead letters, with their history and audit records. The caller removes the original in the same batch. */
public final class Burial {
    private final Catalogue catalogue;
    private final Payloads payloads;
    private final Traffic traffic;
    private final History history;
    private final InstantSource clock;

    /**
     * Why a message dies.
     *
     * @param words Waybill's own
     * @param failure a consumer's, which may quote content
     * @param failures its failed attempts, as {@link FailedAttempts} tells them
     */
    public record Cause(
            DeadLetters.Reason reason,
            String words,
            @Nullable String failure,
            int attempts,
            String failures) {
        public static Cause expiry(StoredMessage stored, int attempts, String failures) {
            Address to = stored.message().destination();
            if (to.isRemote()) {
                return new Cause(
                        DeadLetters.Reason.REACH_QUEUE_TIMEOUT,
                        "Its time ended before it could leave for " + to.node(),
                        null,
                        attempts,
                        failures);
            }
            String words = "Expired at " + Instant.ofEpochMilli(stored.message().expiresAt());
            return new Cause(DeadLetters.Reason.EXPIRED, words, null, attempts, failures);
        }

        private boolean isTimeOut() {
            return reason == DeadLetters.Reason.EXPIRED || reason == DeadLetters.Reason.REACH_QUEUE_TIMEOUT;
        }
    }

    Burial(Catalogue catalogue, Payloads payloads, Traffic traffic, History history, InstantSource clock) {
        this.catalogue = catalogue;
        this.payloads = payloads;
        this.traffic = traffic;
        this.history = history;
        this.clock = clock;
    }

    /** One whose time is up is only dropped and counted if it is express, or its queue is temporary or says so. */
    public void add(Batch batch, LiveQueue queue, QueueSettings rules, Payloads.Opened opened, Cause cause) {
        StoredMessage stored = opened.stored();
        Summary summary = Summary.of(opened);
        if (cause.isTimeOut()) {
            history.add(
                    batch,
                    queue,
                    summary,
                    new History.Line(MessageEvent.Kind.EXPIRED, Principal.OWNER.name(), 0, cause.words(), ""));
            if (!stored.message().persistent() || queue.isTemporary() || rules.dropsExpired()) {
                traffic.dropped(batch, queue, stored);
                queue.activity().dropped.increment();
                return;
            }
        }
        String failure = summary.storable(cause.failure());
        String joint = cause.reason() == DeadLetters.Reason.REJECTED ? ": " : "; the last: ";
        String detail = failure.isEmpty() ? cause.words() : summary.storable(cause.words() + joint + failure);
        DeadLetter first = stored.deadLetter();
        // Twice dead, it keeps its first story, and goes where no chain of dead-letter queues can loop.
        DeadLetter letter = first != null
                ? first.withTexts(first.detail() + "\nThen in " + queue + ": " + detail, first.failures())
                : new DeadLetter(
                        cause.reason(),
                        detail,
                        queue.origin().name(),
                        queue.subscriptionName(),
                        clock.millis(),
                        cause.attempts(),
                        queue.destination().id(),
                        queue.id(),
                        cause.failures(),
                        rules.transactional() || stored.message().groupId() != null);
        DestinationDefinition target = first != null ? catalogue.existing(SystemQueues.DEAD_LETTERS) : targetOf(rules);
        put(batch, target, opened, letter);
        traffic.buried(batch, queue, stored, cause.reason(), target.address());
        history.add(
                batch,
                queue,
                summary,
                new History.Line(
                        MessageEvent.Kind.DEAD_LETTERED,
                        Principal.OWNER.name(),
                        0,
                        cause.words() + ", and moved to " + target.address(),
                        cause.reason() == DeadLetters.Reason.REJECTED ? failure : ""));
    }

    /** For a message that was accepted, and has reached no queue. Its destination is null if it has been deleted. */
    public void addUnrouted(
            Batch batch,
            long destinationId,
            @Nullable DestinationDefinition destination,
            Payloads.Opened opened,
            String words) {
        QueueSettings rules = destination == null ? QueueSettings.defaults() : destination.settings();
        Message message = opened.stored().message();
        var letter = new DeadLetter(
                DeadLetters.Reason.UNDELIVERABLE,
                words,
                message.destination().name(),
                null,
                clock.millis(),
                0,
                destinationId,
                destinationId,
                "",
                rules.transactional() || message.groupId() != null);
        put(batch, targetOf(rules), opened, letter);
        if (destination != null) {
            var line = new History.Line(MessageEvent.Kind.DEAD_LETTERED, Principal.OWNER.name(), 0, words, "");
            history.add(batch, destination, null, Summary.of(opened), line);
        }
    }

    private void put(Batch batch, DestinationDefinition target, Payloads.Opened opened, DeadLetter letter) {
        Payloads.Packed dead = payloads.repack(target, opened.stored().with(letter), opened.sealed());
        batch.putEvenIfFull(dead.payload(), dead.envelope(), target.id());
    }

    /** The system's takes the place of one that has been deleted. */
    private DestinationDefinition targetOf(QueueSettings rules) {
        DestinationDefinition named = catalogue.named(rules.deadLetterQueue());
        if (named != null
                && named.address().kind() == Address.Kind.QUEUE
                && !named.address().equals(SystemQueues.DEAD_LETTERS)) {
            return named;
        }
        return catalogue.existing(
                rules.transactional() ? SystemQueues.TRANSACTIONAL_DEAD_LETTERS : SystemQueues.DEAD_LETTERS);
    }
}
