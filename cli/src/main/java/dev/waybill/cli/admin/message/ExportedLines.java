package dev.waybill.cli.admin.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.console.json.StrictJson;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.util.function.Consumer;

/** Passes an export on and counts its lines, and notices the last line by which a server says that it failed halfway. */
final class ExportedLines extends OutputStream {
    private static final int KEPT_BYTES = 4096;

    private final OutputStream sink;
    private final Consumer<byte[]> onLine;
    private final ByteArrayOutputStream startOfLine = new ByteArrayOutputStream();
    private byte[] startOfLast = {};

    /** The consumer gets the start of each line. */
    ExportedLines(OutputStream sink, Consumer<byte[]> onLine) {
        this.sink = sink;
        this.onLine = onLine;
    }

    @Override
    public void write(int one) throws IOException {
        write(new byte[] {(byte) one}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) throws IOException {
        sink.write(bytes, offset, length);
        int start = offset;
        for (int at = offset; at < offset + length; at++) {
            if (bytes[at] == '\n') {
                keep(bytes, start, at);
                startOfLast = startOfLine.toByteArray();
                startOfLine.reset();
                start = at + 1;
                onLine.accept(startOfLast);
            }
        }
        keep(bytes, start, offset + length);
    }

    void requireWhole() {
        if (startOfLine.size() > 0) {
            throw Exit.FAILED.because("The export was cut short, in the middle of a line");
        } else if (new String(startOfLast, UTF_8).startsWith("{\"error\":")) {
            throw Exit.FAILED.because("The export is not whole: "
                    + StrictJson.parse(startOfLast).asJsonObject().getString("error"));
        }
    }

    private void keep(byte[] bytes, int from, int to) {
        startOfLine.write(bytes, from, Math.min(to - from, KEPT_BYTES - startOfLine.size()));
    }
}
