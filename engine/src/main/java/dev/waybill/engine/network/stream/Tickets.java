package dev.waybill.engine.network.stream;

import dev.waybill.api.QueueSettings;
import dev.waybill.api.Receipts;
import dev.waybill.api.WaybillException;
import dev.waybill.api.network.Network;
import dev.waybill.engine.catalogue.DestinationDefinition;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.codec.Utf8;
import dev.waybill.engine.effects.ReceiptMaker;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.Marks;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.network.wire.Label;
import dev.waybill.engine.network.wire.Parcel;
import dev.waybill.engine.store.Batch;
import dev.waybill.log.Warnings;
import dev.waybill.security.Names;
import dev.waybill.security.Principal;
import dev.waybill.security.keys.Gcm;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Route reports. A routing node cannot see which messages it carries, so a traced parcel has a ticket that only its source can read.
 * Each node sends that back with its report, which also shows that it had the parcel. Thread-safe.
 */
public final class Tickets {
    private static final byte[] HEADER = {1};
    private static final byte[] CONTEXT = Utf8.encode("ticket");
    private static final Duration KEPT_FOR = Duration.ofDays(7);
    private static final QueueSettings REPORTS = QueueSettings.defaults()
            .withLabel("MQReport Queue")
            .withCategory(UUID.fromString("55ee8f32-cce9-11cf-b108-0020afd61ce9"))
            .withMaxBytes(16 << 20)
            .withExpiredDropped(true);

    private final Warnings warnings = new Warnings(Tickets.class);
    private final EngineParts engine;

    public Tickets(EngineParts engine) {
        this.engine = engine;
    }

    /** Empty for no messages. */
    byte[] issue(String queue, List<String> messageIds) {
        return messageIds.isEmpty()
                ? new byte[0]
                : Gcm.seal(
                        engine.own().secret(),
                        HEADER,
                        CONTEXT,
                        new Encoder()
                                .putString(queue)
                                .putAll(messageIds, (id, out) -> out.putString(id))
                                .toBytes());
    }

    public Parcel arrival(Label label) {
        return report(label, "", engine.now());
    }

    /** For a parcel that the next hop has taken. */
    public Parcel departure(Label label, String nextHop, long leftAt) {
        return report(label, nextHop, leftAt);
    }

    private Parcel report(Label label, String nextHop, long at) {
        return Parcel.plain(
                Label.Kind.REPORT,
                engine.own().name(),
                label.from(),
                new Encoder()
                        .putBytes(label.ticket())
                        .putString(nextHop)
                        .putInt(label.passed().size())
                        .putLong(at)
                        .toBytes());
    }

    /** Puts a report on this node's own messages in the report queue. Nothing waits for one, so a failure only loses it. */
    public void file(Parcel report) {
        try {
            var in = new Decoder(report.body());
            byte[] ticket = Gcm.open(engine.own().secret(), in.getBytes(), HEADER.length, CONTEXT);
            if (ticket != null) {
                String next = in.getString();
                file(
                        new Decoder(ticket),
                        report.label().from(),
                        next.isEmpty() ? next : Names.checked("node", next),
                        in.getInt(),
                        in.getLong());
            }
        } catch (WaybillException e) {
            warnings.warn("A traced message's report is dropped: " + e.getMessage());
        }
    }

    private void file(Decoder ticket, String node, String nextHop, int hop, long at) {
        Address address = Address.queue(Network.REPORT_QUEUE);
        if (engine.catalogue().named(address.name()) == null) {
            engine.catalogue().createIfAbsent(Principal.OWNER, address, REPORTS);
        }
        String queue = ticket.getString();
        Map<String, @Nullable Object> properties =
                new HashMap<>(Map.of("destination", queue, "node", node, "nextHop", nextHop, "hop", hop, "time", at));
        var batch = new Batch();
        long now = engine.now();
        for (String id : ticket.getAll(StoredBacklog.MOST_TRACED, Decoder::getString)) {
            String text = "%s for %s %s at %s"
                    .formatted(
                            id,
                            queue,
                            nextHop.isEmpty() ? "reached " + node : "left " + node + " for " + nextHop,
                            Instant.ofEpochMilli(at));
            var message = new Message(
                    "ID:" + UUID.randomUUID(),
                    address,
                    now,
                    now,
                    now + KEPT_FOR.toMillis(),
                    0,
                    true,
                    id,
                    null,
                    null,
                    properties,
                    new Body(Body.Type.TEXT, Utf8.encode(text)));
            StoredMessage stored = new StoredMessage(Principal.OWNER.name(), message, null)
                    .with(Marks.ofReceipt(Receipts.Kind.REPORT));
            DestinationDefinition reports = engine.catalogue().existing(address);
            if (ReceiptMaker.objectionTo(reports) == null) {
                engine.sender().admitWhole(Principal.OWNER, reports, stored).addTo(batch);
            }
        }
        engine.store().commit(batch).await();
    }
}
