package dev.waybill.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.waybill.api.DeadLetters;
import dev.waybill.api.Receipts;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.codec.Utf8;
import dev.waybill.engine.message.Address;
import dev.waybill.engine.message.Body;
import dev.waybill.engine.message.DeadLetter;
import dev.waybill.engine.message.Marks;
import dev.waybill.engine.message.Message;
import dev.waybill.engine.message.Signature;
import dev.waybill.engine.message.StoredMessage;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/** Messages that between them use every field and every kind of value. */
public final class Samples {
    public static final long NOW = 1_900_000_000_000L;

    private Samples() {}

    public static Map<String, Object> values() {
        return Map.of(
                "text",
                "é€",
                "flag",
                true,
                "byte",
                (byte) 1,
                "short",
                (short) 2,
                "int",
                3,
                "long",
                4L,
                "float",
                5f,
                "double",
                6d,
                Message.GROUP_ID,
                "g");
    }

    public static List<Body> bodies() {
        return List.of(
                Body.NONE,
                new Body(Body.Type.TEXT, Utf8.encode("héllo")),
                new Body(Body.Type.BYTES, new byte[] {0, 1, 2}),
                new Body(Body.Type.OBJECT, HexFormat.of().parseHex("aced000574000161")),
                new Body(Body.Type.MAP, new Encoder().putValues(values()).toBytes()),
                new Body(
                        Body.Type.STREAM,
                        new Encoder()
                                .putValue(null)
                                .putValue('c')
                                .putValue(new byte[2])
                                .putValue(7)
                                .toBytes()));
    }

    public static Message message(Body body) {
        return new Message(
                "ID:1",
                Address.queue("orders"),
                NOW,
                NOW + 1,
                NOW + 60_000,
                4,
                true,
                "c",
                Address.queue("replies"),
                "t",
                values(),
                body);
    }

    public static Stream<StoredMessage> plain() {
        return bodies().stream().map(body -> new StoredMessage("alice", message(body), null));
    }

    public static StoredMessage withEveryNote() {
        return new StoredMessage(
                "alice",
                new DeadLetter(DeadLetters.Reason.EXPIRED, "late", "orders", "s", NOW, 1, 2, 3, "failed", true),
                message(Body.NONE),
                new Signature("ab", NOW, new byte[4]),
                new Marks(
                        new Marks.ReceiptRequest(Receipts.ALL, "replies", 4),
                        Receipts.Kind.REPORT,
                        new Marks.Copy(1, "s", "bob", NOW, 0),
                        true));
    }

    /** A copy in which the first place that holds one run of bytes holds another. */
    public static byte[] replace(byte[] record, Encoder old, Encoder replacement) {
        String text = new String(record, ISO_8859_1);
        String sought = new String(old.toBytes(), ISO_8859_1);
        int at = text.indexOf(sought);
        Target.require(at >= 0, "the record holds what is to be replaced");
        return (text.substring(0, at)
                        + new String(replacement.toBytes(), ISO_8859_1)
                        + text.substring(at + sought.length()))
                .getBytes(ISO_8859_1);
    }

    public static byte[] replace(byte[] record, String old, String replacement) {
        return replace(record, new Encoder().putString(old), new Encoder().putString(replacement));
    }
}
