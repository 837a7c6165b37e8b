package dev.waybill.fuzz;

import static dev.waybill.api.ErrorCode.INVALID_MESSAGE;
import static dev.waybill.api.ErrorCode.INVALID_NAME;
import static dev.waybill.api.ErrorCode.INVALID_SELECTOR;
import static dev.waybill.api.ErrorCode.STORE_DAMAGED;
import static dev.waybill.api.ErrorCode.TOO_LARGE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.management.ThreadMXBean;
import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.format.BodyFormatter;
import dev.waybill.console.transfer.LineReader;
import dev.waybill.door.amqp.AmqpTargets;
import dev.waybill.engine.Engine;
import dev.waybill.engine.catalogue.SubscriptionName;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.Limits;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.network.Node;
import dev.waybill.engine.network.stream.EngineParts;
import dev.waybill.engine.network.stream.ShipmentReceiver;
import dev.waybill.engine.network.stream.StreamTargets;
import dev.waybill.engine.network.wire.FrameTargets;
import dev.waybill.engine.network.wire.Label;
import dev.waybill.engine.network.wire.Parcel;
import dev.waybill.engine.selector.Selector;
import dev.waybill.security.Principal;
import java.io.OutputStream;
import java.lang.management.ManagementFactory;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;

/** Past each stated limit, the refusal comes before the work. It counts the bytes that are read or allocated. */
class LimitsTest {
    private static final int MIB = 1 << 20;

    private final Engine engine = Node.central().engine();

    @Test
    void aBodyOrHeadersAreRefusedBeforeTheyAreCopied() {
        Message small = Samples.message(Body.NONE);
        assertCheap(
                TOO_LARGE,
                sending(small.withContent(Map.of(), new Body(Body.Type.BYTES, new byte[Limits.BODY_BYTES + 1]))));
        assertCheap(TOO_LARGE, sending(small.withContent(Map.of("large", "x".repeat(8 * MIB)), Body.NONE)));
    }

    @Test
    void aNameOrASelectorIsRefusedBeforeItIsParsed() {
        String text = "a".repeat(8 * MIB);
        assertCheap(TOO_LARGE, () -> engine.checkSend(Principal.OWNER, Address.queue(text)));
        assertCheap(INVALID_NAME, () -> engine.checkSend(Principal.OWNER, Address.queue("a".repeat(256))));
        assertCheap(INVALID_NAME, () -> new SubscriptionName(null, text));
        assertCheap(INVALID_SELECTOR, () -> Selector.parse(text));
        for (String opening : List.of("(", "-", "NOT ")) {
            String deep = opening.repeat(Limits.SELECTOR_CHARS / opening.length());
            assertCheap(INVALID_SELECTOR, () -> Selector.parse(deep));
        }
    }

    @Test
    void moreThanAMessagesWorthOfPropertiesIsNotUnfolded() {
        byte[] record = withProperties(200_000).encode();
        assertCheap(STORE_DAMAGED, () -> StoredMessage.decode(record));
    }

    @Test
    void aShipmentIsRefusedAtTheMessageThatBringsTooManyProperties() {
        StoredMessage[] messages =
                Collections.nCopies(14, withProperties(20_000)).toArray(StoredMessage[]::new);
        byte[] whole = StreamTargets.manifest(messages);
        // It claims more than it has, so reading on would fail in another way.
        byte[] shipment = Samples.replace(
                whole,
                new Encoder().putInt(14).putLong(7),
                new Encoder().putInt(1000).putLong(7));
        assertRefused(TOO_LARGE, () -> receive(shipment));
    }

    @Test
    void aShipmentOfTooManyMessagesIsRefusedAtItsCount() {
        byte[] shipment = StreamTargets.manifest(
                Collections.nCopies(1001, withProperties(100)).toArray(StoredMessage[]::new));
        assertCheap(STORE_DAMAGED, () -> receive(shipment));
    }

    @Test
    void aFramesFieldIsRefusedAtItsLength() {
        assertNothingFollows(new Encoder().putInt(0x57424e01).putInt(65).toBytes());
        for (String from : List.of("branch", "stranger")) {
            assertNothingFollows(FrameTargets.names(from).putInt((16 << 10) + 1).toBytes());
            assertNothingFollows(
                    FrameTargets.names(from).putInt(0).putInt(8 * MIB + 1).toBytes());
        }
    }

    @Test
    void aFramesParcelsAreRefusedBeforeTheFirstBodyIsRead() {
        assertNothingFollows(announcing(1, 96 * MIB + 1));
        assertNothingFollows(announcing(97, MIB));
        assertNothingFollows(announcing(1001, 1));
    }

    @Test
    void anImportsLineIsReadNoFurtherThanItsLimit() {
        var json = new Endless("{\"body\":\"".getBytes(UTF_8), 'a');
        assertRefused(TOO_LARGE, new LineReader(json)::next);
        assertThat(json.readPastStart()).isBetween(9L * MIB, 11L * MIB);

        var base64 = new Endless("{\"bodyBase64\":\"".getBytes(UTF_8), 'a');
        assertRefused(TOO_LARGE, new LineReader(base64)::next);
        assertThat(base64.readPastStart() * 3 / 4).isBetween(64L * MIB, 65L * MIB);
    }

    @Test
    void amqpPropertiesAreHeldToTheirLimitWhateverSizeTheyClaim() {
        var section = new Encoder()
                .putByte(0)
                .putByte(0x53)
                .putByte(0x74)
                .putByte(0xd1)
                .putInt(4)
                .putInt(400_000);
        for (int i = 0; i < 200_000; i++) {
            section.putByte(0xb1).putString("p" + i).putByte(0x40);
        }
        assertCheap(TOO_LARGE, AmqpTargets.reading(section.toBytes())::run);
    }

    @Test
    void aFormattersBodyIsRefusedBeforeItIsDecoded() {
        byte[] body = new byte[BodyFormatter.DEFAULT_MAX_BYTES + 1];
        for (BodyFormatter<String> formatter :
                List.of(BodyFormatter.xml(String.class), BodyFormatter.json(String.class))) {
            assertCheap(TOO_LARGE, () -> formatter.fromBytes(body));
        }
    }

    private ThrowingCallable sending(Message message) {
        return () -> engine.send(Principal.OWNER, null, message, null);
    }

    private static StoredMessage withProperties(int count) {
        Map<String, Object> properties =
                IntStream.range(0, count).boxed().collect(Collectors.toMap(i -> "p" + i, i -> true));
        return new StoredMessage("alice", Samples.message(Body.NONE).withContent(properties, Body.NONE), null);
    }

    private static void receive(byte[] shipment) {
        EngineParts parts = Node.central().parts();
        new ShipmentReceiver(parts).take(parts.own().required("branch"), shipment, 0);
    }

    private static byte[] announcing(int parcels, int bytesEach) {
        Label label = Parcel.plain(Label.Kind.COMPLAINT, "branch", "central", new byte[0])
                .label();
        var head = new Encoder().putInt(0).putInt(0).putInt(0).putInt(parcels);
        for (int i = 0; i < parcels; i++) {
            label.encode(head);
            head.putInt(bytesEach).putBytes(new byte[32]);
        }
        return FrameTargets.start(head.toBytes());
    }

    private static void assertNothingFollows(byte[] start) {
        var frame = new Endless(start, 'a');
        assertRefused(INVALID_MESSAGE, () -> Node.central().network().exchange(frame, OutputStream.nullOutputStream()));
        assertThat(frame.readPastStart()).isZero();
    }

    /** The first try loads classes, so the second is counted. */
    private static void assertCheap(ErrorCode code, ThrowingCallable call) {
        assertRefused(code, call);
        var threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
        long before = threads.getCurrentThreadAllocatedBytes();
        assertRefused(code, call);
        assertThat(threads.getCurrentThreadAllocatedBytes() - before)
                .as("bytes allocated")
                .isLessThan(MIB);
    }

    private static void assertRefused(ErrorCode code, ThrowingCallable call) {
        assertThatThrownBy(call)
                .isInstanceOfSatisfying(
                        WaybillException.class,
                        refusal -> assertThat(refusal.code())
                                .as(refusal.getMessage())
                                .isEqualTo(code));
    }
}
