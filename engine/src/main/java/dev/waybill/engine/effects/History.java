package dev.waybill.engine.effects;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.MessageEvent;
import dev.waybill.api.WaybillException;
import dev.waybill.engine.catalogue.Catalogue;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.catalogue.LiveQueue;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.message.DeadLetter;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.protection.Payloads;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.Entry;
import dev.waybill.engine.store.Envelope;
import dev.waybill.engine.store.Scan;
import dev.waybill.engine.store.Store;
import dev.waybill.security.Principal;
import java.time.Instant;
import java.time.InstantSource;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Keeps what happens to messages, as entries of a queue beside theirs that are found by message id and expire. */
public final class History {
    private static final int FORMAT = 1;
    private static final int MOST_EVENTS = 10_000;

    private final Store store;
    private final Catalogue catalogue;
    private final Payloads payloads;
    private final InstantSource clock;

    /**
     * An event, less its time and place.
     *
     * @param detail never content
     * @param failure a consumer's words, which may quote content
     */
    public record Line(MessageEvent.Kind kind, String principal, int attempt, String detail, String failure) {
        public static Line of(MessageEvent.Kind kind, Principal by) {
            return new Line(kind, by.name(), 0, "", "");
        }
    }

    History(Store store, Catalogue catalogue, Payloads payloads, InstantSource clock) {
        this.store = store;
        this.catalogue = catalogue;
        this.payloads = payloads;
        this.clock = clock;
    }

    /** For events that are recorded after they happened. */
    public History asOf(long time) {
        return new History(store, catalogue, payloads, InstantSource.fixed(Instant.ofEpochMilli(time)));
    }

    /** What happens to a dead letter belongs to the story that its origin keeps. A journal's copies have none. */
    public void add(Batch batch, LiveQueue queue, Summary message, Line line) {
        DeadLetter letter = message.stored().deadLetter();
        DestinationDefinition origin = letter == null ? null : catalogue.named(letter.origin());
        if (queue.role() != LiveQueue.Role.MESSAGES || queue.isDeleted()) {
            return;
        }
        if (letter != null && origin != null && origin.isOriginOf(letter) && isKeptBy(origin)) {
            String place = line.detail().isEmpty() ? "In " + queue : line.detail();
            add(
                    batch,
                    origin,
                    letter.subscription(),
                    message,
                    new Line(line.kind(), line.principal(), line.attempt(), place, line.failure()));
        } else if (letter == null) {
            add(batch, queue.destination(), queue.subscriptionName(), message, line);
        }
    }

    public void add(
            Batch batch, DestinationDefinition place, @Nullable String subscription, Summary message, Line line) {
        if (!isKeptBy(place)) {
            return;
        }
        long now = clock.millis();
        byte[] record = new Encoder()
                .putByte(FORMAT)
                .putString(line.kind().name())
                .putLong(now)
                .putString(Objects.requireNonNullElse(subscription, ""))
                .putString(line.principal())
                .putInt(line.attempt())
                .putString(line.detail())
                .putString(line.failure())
                .toBytes();
        var envelope = new Envelope(
                0, 0, now + place.settings().history().toMillis(), false, null, StoredMessage.opaque(message.id()));
        byte[] payload = message.sealed() ? payloads.sealRecord(place, record) : record;
        boolean ofASend = line.kind() == MessageEvent.Kind.SENT || line.kind() == MessageEvent.Kind.DUPLICATE;
        if (ofASend && message.stored().marks().receipt() == null) {
            batch.put(payload, envelope, List.of(LiveQueue.Role.HISTORY.idIn(place)));
        } else {
            batch.putEvenIfFull(payload, envelope, LiveQueue.Role.HISTORY.idIn(place));
        }
    }

    /** The events that one queue or topic has kept, oldest first. */
    public List<MessageEvent> read(DestinationDefinition place, String messageId, boolean content) {
        long queue = LiveQueue.Role.HISTORY.idIn(place);
        List<MessageEvent> events = new ArrayList<>();
        for (Entry entry : store.scan(Scan.of(queue, StoredMessage.opaque(messageId)), MOST_EVENTS)) {
            byte[] payload = entry.envelope().isExpired(clock.millis()) ? null : store.peek(queue, entry.id());
            if (payload != null) {
                events.add(decode(place, payloads.openRecord(place, payload), content));
            }
        }
        return events;
    }

    private static boolean isKeptBy(DestinationDefinition place) {
        return !place.settings().history().isZero();
    }

    static MessageEvent decode(DestinationDefinition place, byte @Nullable [] record, boolean content) {
        if (record == null) {
            throw new WaybillException(
                    ErrorCode.STORE_DAMAGED,
                    "The history of " + place.address() + " was altered in the store, or its key is lost");
        }
        var in = new Decoder(record).expectVersion(FORMAT, "history event");
        return new MessageEvent(
                in.getEnum(MessageEvent.Kind.class),
                Instant.ofEpochMilli(in.getLong()),
                place.address().name(),
                in.getString(),
                in.getString(),
                in.getInt(),
                join(in.getString(), content ? in.getString() : ""));
    }

    private static String join(String detail, String failure) {
        return detail.isEmpty() || failure.isEmpty() ? detail + failure : detail + ": " + failure;
    }
}
