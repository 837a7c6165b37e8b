package dev.waybill.engine.network.stream;

import static dev.waybill.api.ErrorCode.INVALID_MESSAGE;
import static dev.waybill.api.ErrorCode.INVALID_NAME;
import static dev.waybill.api.ErrorCode.STORE_DAMAGED;
import static dev.waybill.api.ErrorCode.UNKNOWN_FORMAT;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Options;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.network.Node;
import dev.waybill.engine.network.protocol.Answer;
import dev.waybill.engine.network.protocol.Intake;
import dev.waybill.engine.network.protocol.Position;
import dev.waybill.engine.network.protocol.Shipment;
import dev.waybill.engine.store.Batch;
import dev.waybill.engine.store.CatalogueEntry;
import dev.waybill.engine.store.OpaqueKey;
import dev.waybill.fuzz.Samples;
import dev.waybill.fuzz.Target;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** What is inside a parcel's seal, and a stream's record at its destination. */
public final class StreamTargets {
    private static final ErrorCode[] REFUSALS = {STORE_DAMAGED, UNKNOWN_FORMAT, INVALID_MESSAGE, INVALID_NAME};

    private StreamTargets() {}

    /** Through the intake and the checks on each message, as far as the batch that would store them. */
    public static Target<?> shipment() {
        Message withOptions = Samples.message(Body.NONE)
                .withContent(
                        Map.of(
                                Options.RECEIPTS,
                                "arrived,8",
                                Options.ADMINISTRATION_QUEUE,
                                "replies",
                                Options.TIME_TO_REACH_QUEUE,
                                "5",
                                Options.DUPLICATE_KEY,
                                "k"),
                        Body.NONE);
        return Target.of(Manifest::decode, REFUSALS)
                .writtenBy(StreamTargets::encode)
                .then(manifest -> {
                    var intake = new Intake();
                    byte[] reply = new ShipmentReceiver.Reply("orders", take(intake, manifest)).encode();
                    ShipmentReceiver.Reply.decode(reply);
                    take(Intake.decode(intake.encode()), manifest);
                })
                .seeds(Samples.plain()
                        .map(stored -> encode(manifest("orders", stored, stored)))
                        .toArray(byte[][]::new))
                .seeds(
                        encode(manifest("orders", new StoredMessage("alice", withOptions, null))),
                        encode(manifest("orders", Samples.withEveryNote())),
                        encode(manifest(Address.NOTICES, Samples.withEveryNote())));
    }

    public static Target<?> answerAndIntake() {
        StoredMessage stored = Samples.withEveryNote();
        Manifest refused = manifest("absent", stored, stored);
        var intake = new Intake();
        byte[] reply = new ShipmentReceiver.Reply("absent", take(intake, refused)).encode();
        Encoder ruling = new Encoder().putLong(7).putLong(2).putLong(3);
        Encoder endless = new Encoder().putLong(7).putLong(2).putLong(Long.MAX_VALUE);
        return Target.anyOf(
                Target.of(ShipmentReceiver.Reply::decode, STORE_DAMAGED, INVALID_MESSAGE)
                        .writtenBy(ShipmentReceiver.Reply::encode)
                        .then(read -> read.answer()
                                .rulings()
                                .forEach(one -> new Position(one.first().run(), one.last())))
                        .seeds(reply)
                        .faults(Samples.replace(reply, ruling, endless)),
                Target.stored(Intake::decode)
                        .writtenBy(Intake::encode)
                        .then(read -> take(read, refused))
                        .seeds(intake.encode())
                        .faults(Samples.replace(intake.encode(), ruling, endless)));
    }

    public static Target<?> gap() {
        var gap = new Encoder()
                .putByte(1)
                .putString("branch")
                .putString("central")
                .putString("orders");
        gap.putLong(2).putLong(5).putLong(Samples.NOW).putLong(Samples.NOW);
        return Target.stored(input -> Gaps.decode(new CatalogueEntry("gap", 1, input)))
                .seeds(gap.toBytes());
    }

    public static byte[] manifest(StoredMessage... messages) {
        return encode(manifest("orders", messages));
    }

    private static Answer take(Intake intake, Manifest manifest) {
        EngineParts parts = Node.central().parts();
        var customs = new Customs(
                parts,
                parts.own().required("branch"),
                manifest.queue(),
                manifest.madeAt(),
                new Batch(),
                Shipment.MOST_ITEMS,
                "");
        return intake.take(manifest.shipment(), customs, Samples.NOW);
    }

    private static Manifest manifest(String queue, StoredMessage... messages) {
        List<Shipment.Item<Consignment>> items = IntStream.range(0, messages.length)
                .mapToObj(i -> new Shipment.Item<>(
                        new Position(7, 2L + i), new Consignment(new OpaqueKey(1, i), 0, messages[i])))
                .toList();
        return new Manifest(
                queue, Samples.NOW, new Shipment<>(1, new Position(7, 1), Position.NONE, Position.NONE, items));
    }

    private static byte[] encode(Manifest manifest) {
        return Stream.of(manifest.encode()).reduce(new byte[0], Encoder::join);
    }
}
