package dev.waybill.door.amqp;

import static dev.waybill.api.ErrorCode.INVALID_MESSAGE;
import static dev.waybill.api.ErrorCode.INVALID_NAME;
import static dev.waybill.api.ErrorCode.TOO_LARGE;

import dev.waybill.api.ErrorCode;
import dev.waybill.engine.door.Doorway;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.StoredMessage;
import dev.waybill.engine.network.Node;
import dev.waybill.engine.store.Entry;
import dev.waybill.fuzz.Samples;
import dev.waybill.fuzz.Stretch;
import dev.waybill.fuzz.Target;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Map;
import java.util.Objects;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.buffer.ProtonBufferAllocator;

/** An AMQP message on its way in and out again, and a command to the transaction coordinator. */
public final class AmqpTargets {
    private static final int SIZE = 200 << 10;
    private static final ErrorCode[] REFUSALS = {INVALID_MESSAGE, INVALID_NAME, TOO_LARGE};

    private AmqpTargets() {}

    public static Target<?> all() {
        Node node = Node.central();
        var reader = new MessageReader(
                new Addresses(new Doorway(node.engine(), null, node.parts().catalogue(), null, "central")), null);
        Message typed = Samples.message(Samples.bodies().get(2)).withId("ID:AMQP_BINARY:AB");
        return Target.anyOf(
                Target.of(
                                input -> reader.read(Sections.read(buffer(Stretch.bytes(input, SIZE))), Samples.NOW),
                                REFUSALS)
                        .then(message -> requireReadsBack(reader, message))
                        .seeds(Samples.bodies().stream()
                                .map(Samples::message)
                                .map(AmqpTargets::write)
                                .toArray(byte[][]::new))
                        .seeds(write(typed.withContent(
                                Map.of(Words.CONTENT_TYPE, "text/plain; charset=utf-8"), typed.body())))
                        .faults(faults()),
                Target.of(input -> Sections.readCommand(buffer(Stretch.bytes(input, SIZE))), REFUSALS)
                        .seeds(hex("00537700533145"), hex("005377005332c00502a0010141"))
                        .faults(faults()));
    }

    public static Runnable reading(byte[] message) {
        ProtonBuffer buffer = buffer(message);
        return () -> Sections.read(buffer.setReadOffset(0));
    }

    /** Descriptors, described values and lists that nest without end, and an array of two billion nulls. */
    private static byte[][] faults() {
        return new byte[][] {
            Stretch.repeating(new byte[0], hex("00")),
            Stretch.repeating(hex("005377"), hex("00")),
            Stretch.repeating(hex("005372c10402a300"), hex("005377")),
            Stretch.repeating(hex("005372c10402a300"), hex("c00101")),
            hex("005372c10d02a300f0000000057f7f7f7f40")
        };
    }

    private static void requireReadsBack(MessageReader reader, Message message) {
        Message again = reader.read(Sections.read(buffer(write(message))), Samples.NOW);
        Target.require(
                again.priority() == message.priority()
                        && Objects.equals(again.type(), message.type())
                        && Objects.equals(again.correlationId(), message.correlationId()),
                "the headers read back");
        Target.require(
                message.body().sizeBytes() == 0
                        || Arrays.equals(again.body().bytes(), message.body().bytes()),
                "the body reads back");
    }

    private static byte[] write(Message message) {
        var stored = new StoredMessage("alice", message, null);
        var entry = new Entry(1, 1, stored.envelope(null, null, false), Entry.State.READY, 0, 0, 0, Samples.NOW);
        ProtonBuffer out = MessageWriter.write(entry, stored, Samples.NOW);
        byte[] bytes = new byte[out.getReadableBytes()];
        out.readBytes(bytes, 0, bytes.length);
        return bytes;
    }

    private static ProtonBuffer buffer(byte[] bytes) {
        return ProtonBufferAllocator.defaultAllocator().copy(bytes);
    }

    private static byte[] hex(String digits) {
        return HexFormat.of().parseHex(digits);
    }
}
