package dev.waybill.engine.network.stream;

import dev.waybill.engine.catalogue.DestinationNames;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.message.Limits;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.network.protocol.Position;
import dev.waybill.engine.network.protocol.Shipment;
import dev.waybill.engine.store.OpaqueKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;

/**
 * What a shipment's parcel holds.
 *
 * @param queue the name that its messages were sent to, less the node
 * @param madeAt by the source's clock
 */
record Manifest(String queue, long madeAt, Shipment<Consignment> shipment) {
    /** More than fit in the 1 MiB that a source sends at once. A frame's worth would unfold to a gigabyte in the heap. */
    private static final int MOST_PROPERTIES = 1 << 18;

    static Manifest decode(byte[] bytes) {
        var in = new Decoder(bytes);
        var manifest = new Manifest(
                in.getString(),
                in.getLong(),
                new Shipment<>(
                        in.getLong(), Position.decode(in), Position.decode(in), Position.decode(in), getItems(in)));
        DestinationNames.checkPrintable("A queue's name", manifest.queue);
        return manifest;
    }

    private static List<Shipment.Item<Consignment>> getItems(Decoder in) {
        var properties = new AtomicLong();
        return in.getAll(Shipment.MOST_ITEMS, item -> {
            Position position = Position.decode(item);
            var load = new Consignment(OpaqueKey.decode(item), item.getLong(), StoredMessage.decode(item.getBytes()));
            Limits.require(
                    "Properties in one shipment",
                    properties.addAndGet(load.stored().message().properties().size()),
                    MOST_PROPERTIES);
            return new Shipment.Item<>(position, load);
        });
    }

    /** In parts, so that no body is copied. */
    byte[][] encode() {
        var out = new Encoder().putString(queue).putLong(madeAt).putLong(shipment.round());
        Stream.of(shipment.settled(), shipment.knownGap(), shipment.after()).forEach(position -> position.encode(out));
        List<byte[]> parts =
                new ArrayList<>(List.of(out.putInt(shipment.items().size()).toBytes()));
        for (Shipment.Item<Consignment> item : shipment.items()) {
            StoredMessage stored = item.load().stored();
            byte[] head = stored.encodeUpToBody();
            byte[] body = stored.message().body().bytesOrNone();
            var start = new Encoder();
            item.position().encode(start);
            item.load().key().encode(start);
            Collections.addAll(
                    parts,
                    start.putLong(item.load().deadline())
                            .putInt(head.length + body.length)
                            .toBytes(),
                    head,
                    body);
        }
        return parts.toArray(byte[][]::new);
    }
}
