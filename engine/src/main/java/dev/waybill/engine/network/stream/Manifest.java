package dev.waybill.engine.network.stream;

import dev.waybill.engine.catalogue.DestinationNames;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.network.protocol.Position;
import dev.waybill.engine.network.protocol.Shipment;
import dev.waybill.engine.store.OpaqueKey;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;

/**
 * What a shipment's parcel holds.
 *
 * @param queue the name that its messages were sent to, less the node
 * @param madeAt by the source's clock
 */
record Manifest(String queue, long madeAt, Shipment<Consignment> shipment) {
    static Manifest decode(byte[] bytes) {
        var in = new Decoder(bytes);
        var manifest = new Manifest(
                in.getString(),
                in.getLong(),
                new Shipment<>(
                        in.getLong(),
                        Position.decode(in),
                        Position.decode(in),
                        Position.decode(in),
                        in.getAll(
                                Shipment.MOST_ITEMS,
                                item -> new Shipment.Item<>(
                                        Position.decode(item),
                                        new Consignment(
                                                OpaqueKey.decode(item),
                                                item.getLong(),
                                                StoredMessage.decode(item.getBytes()))))));
        DestinationNames.checkPrintable("A queue's name", manifest.queue);
        return manifest;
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
