package dev.waybill.console.rest;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.console.json.Views;
import java.io.IOException;
import java.io.OutputStream;
import java.util.LinkedHashMap;
import java.util.Map;

/** An answer. Writing its body can still fail, as an export's does for a caller without the right. */
public record Reply(int status, Map<String, String> headers, Content body) {
    public static final Reply NO_CONTENT = new Reply(204, Map.of(), out -> {});

    public interface Content {
        void writeTo(OutputStream out) throws IOException;
    }

    /** Writing it can take longer than a server allows a request's thread: Payara interrupts that after 15 minutes. */
    public interface Lengthy extends Content {}

    public static Reply ok(Object view) {
        return json(200, view);
    }

    static Reply json(int status, Object view) {
        byte[] bytes = Views.of(view).toString().getBytes(UTF_8);
        return of(status, "application/json", out -> out.write(bytes));
    }

    static Reply of(int status, String contentType, Content body) {
        return new Reply(status, Map.of("Content-Type", contentType), body);
    }

    Reply with(String header, String value) {
        Map<String, String> more = new LinkedHashMap<>(headers);
        more.put(header, value);
        return new Reply(status, more, body);
    }
}
