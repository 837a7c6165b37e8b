package dev.waybill.console.transfer;

import static dev.waybill.api.ErrorCode.INVALID_MESSAGE;
import static dev.waybill.api.ErrorCode.TOO_LARGE;

import dev.waybill.api.WaybillException;
import dev.waybill.api.transfer.Arrival;
import dev.waybill.api.transfer.Importer;
import dev.waybill.api.transfer.WholeMessage;
import dev.waybill.console.json.Fields;
import dev.waybill.engine.network.Node;
import dev.waybill.fuzz.Stretch;
import dev.waybill.fuzz.Target;
import dev.waybill.security.Principal;
import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;

/** An export's lines, as far as an import that stores nothing. */
public final class ImportTargets {
    private static final String START = "{\"format\":1,\"id\":\"ID:1\",\"sentAt\":\"2030-01-31T09:00:00Z\",";

    private ImportTargets() {}

    public static Target<?> lines() {
        Importer importer = Node.central().engine().transfers(Principal.OWNER).importInto("orders", true);
        return new Target<>(input -> read(Stretch.bytes(input, 256 << 10), importer), ImportTargets::isRefusal)
                .then(message -> {
                    byte[] written = write(message);
                    Target.require(
                            Arrays.equals(
                                    written,
                                    write(new LineReader(new ByteArrayInputStream(written))
                                            .next()
                                            .message())),
                            "a line reads back as written");
                })
                .seeds(
                        START + "\"bodyType\":\"TEXT\",\"body\":\"«a»\"}",
                        START
                                + "\"bodyType\":\"TEXT\",\"body\":\"h\\u00e9\",\"priority\":9,\"persistent\":false,\"correlationId\":\"c\",\"type\":\"t\",\"replyTo\":{\"topic\":\"r\"}}\n\n",
                        START
                                + "\"bodyType\":\"bytes\",\"bodyBase64\":\"AA\\/\\u002b\",\"deliverAt\":\"2031-01-31T09:00:00Z\",\"expiresAt\":\"2032-01-31T09:00:00Z\",\"source\":{\"queue\":\"q\",\"position\":\"1\",\"expires\":true}}",
                        START
                                + "\"bodyType\":\"MAP\",\"body\":{\"a\":{\"char\":\"0xd800\"},\"b\":{\"bytes\":\"AA==\"}},\"properties\":{\"JMSXGroupID\":\"g\",\"i\":{\"int\":3},\"l\":{\"long\":\"4\"},\"f\":{\"float\":\"0x7fc00001\"}}}",
                        START
                                + "\"bodyType\":\"STREAM\",\"body\":[null,true,{\"byte\":1},{\"short\":2},{\"double\":1e3}]}",
                        START + "\"bodyType\":\"MAP\",\"bodyBase64\":\"AAAAAA==\"}");
    }

    /** Gives the last message. */
    private static WholeMessage read(byte[] lines, Importer importer) throws IOException {
        var reader = new LineReader(new ByteArrayInputStream(lines));
        WholeMessage last = null;
        for (Line line = reader.next(); line != null; line = reader.next()) {
            last = line.message();
            importer.add(last, line.copy());
            importer.commit();
        }
        return last;
    }

    private static byte[] write(WholeMessage message) throws IOException {
        var out = new ByteArrayOutputStream();
        new LineWriter(out, "orders").write(new Arrival(message, "1", 0, false, true, Map.of()));
        return out.toByteArray();
    }

    private static boolean isRefusal(RuntimeException e) {
        return e instanceof Fields.Invalid
                || (e instanceof WaybillException refusal
                        && Set.of(INVALID_MESSAGE, TOO_LARGE).contains(refusal.code()));
    }
}
