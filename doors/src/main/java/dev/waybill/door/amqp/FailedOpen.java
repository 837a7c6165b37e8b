package dev.waybill.door.amqp;

import dev.waybill.door.Tally;
import java.util.List;
import java.util.Map;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.buffer.ProtonBufferAllocator;
import org.apache.qpid.protonj2.codec.CodecFactory;
import org.apache.qpid.protonj2.codec.Encoder;
import org.apache.qpid.protonj2.types.transport.AmqpError;
import org.apache.qpid.protonj2.types.transport.Close;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.apache.qpid.protonj2.types.transport.Open;

/** Tells a client why its connection did not open. If the library fails that early, it says nothing and writes no more. */
final class FailedOpen {
    /** Until both sides have opened, a frame has at most 512 bytes. */
    private static final int LONGEST_CAUSE_CHARS = 300;

    private static final byte HEAD_WORDS = 2;

    private FailedOpen() {}

    static ErrorCondition unreadable(Throwable failure) {
        String cause = Tally.describe(failure).replaceAll("[^ -~]", "?");
        return new ErrorCondition(
                AmqpError.DECODE_ERROR,
                "The first frame is not an open that the server can read: "
                        + cause.substring(0, Math.min(cause.length(), LONGEST_CAUSE_CHARS)));
    }

    /** AMQP allows a close only after an open. */
    static ProtonBuffer frames(String containerId, ErrorCondition why) {
        Encoder encoder = CodecFactory.getDefaultEncoder();
        ProtonBuffer out = ProtonBufferAllocator.defaultAllocator().allocate();
        for (Object body : List.of(
                new Open().setContainerId(containerId).setProperties(Map.of(Words.OPEN_FAILED, true)),
                new Close().setError(why))) {
            int start = out.getWriteOffset();
            // The size, where the body starts, the type and the channel.
            out.writeInt(0).writeByte(HEAD_WORDS).writeByte((byte) 0).writeShort((short) 0);
            encoder.writeObject(out, encoder.newEncoderState(), body);
            out.setInt(start, out.getWriteOffset() - start);
        }
        return out;
    }
}
