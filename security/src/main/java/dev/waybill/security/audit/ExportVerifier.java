package dev.waybill.security.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.AuditVerification;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.io.Reader;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Verifies an exported trail with no server, store or key. */
public final class ExportVerifier {
    /** Far past any line that the trail writes. The rest of a longer one is passed over, and it does not verify. */
    private static final int MAX_LINE_CHARS = 32 << 10;

    private static final char BYTE_ORDER_MARK = 0xFEFF;

    private final Reader in;
    private final char[] buffer = new char[8192];
    private int at;
    private int filled;
    private long lineNumber;

    private ExportVerifier(InputStream export) {
        in = new InputStreamReader(export, UTF_8);
    }

    /**
     * Reads the export to its end, and leaves it open.
     *
     * @param savedCheckpoints texts of one or more checkpoints each. They are also what says whose signature to trust
     * @throws WaybillException if a saved text is no checkpoint, or either is of a newer format
     */
    public static AuditVerification verify(InputStream export, List<String> savedCheckpoints) throws IOException {
        return new ExportVerifier(export).verify(Checkpoint.parseSaved(savedCheckpoints));
    }

    private AuditVerification verify(List<Checkpoint> saved) throws IOException {
        String line = nextLine();
        Checkpoint opening = null;
        if (line != null && Checkpoint.resembles(line)) {
            Checkpoint.requireKnownFormat(line);
            opening = Checkpoint.parse(line);
            line = nextLine();
        }
        ChainVerifier chain = opening != null && opening.exportFrom() > 0
                ? new ChainVerifier(opening.exportFrom(), opening)
                : new ChainVerifier(line == null ? 1 : Math.max(1, Link.sequenceOf(line)), null);
        saved.forEach(checkpoint -> chain.expect(checkpoint, "saved checkpoint of " + checkpoint.time(), true));
        if (saved.isEmpty()) {
            chain.note("No saved checkpoint was given. Without one, an older export passes, and so does one that was"
                    + " signed anew with somebody else's certificate.");
        }
        for (; line != null; line = nextLine()) {
            chain.accept(line, " (line " + lineNumber + ")");
        }
        return chain.finish();
    }

    /** Blank lines, a byte order mark and the kind of line end do not count. */
    private @Nullable String nextLine() throws IOException {
        var line = new StringBuilder();
        for (int c = read(); c >= 0 || !line.isEmpty(); c = read()) {
            if (c == '\n' || c < 0) {
                lineNumber++;
                String text = line.length() < MAX_LINE_CHARS ? line.toString().strip() : line + "...";
                if (!text.isEmpty()) {
                    return text;
                }
                line.setLength(0);
            } else if (line.length() < MAX_LINE_CHARS && !(c == BYTE_ORDER_MARK && line.isEmpty())) {
                line.append((char) c);
            }
        }
        return null;
    }

    private int read() throws IOException {
        if (at == filled) {
            at = 0;
            filled = Math.max(0, in.read(buffer));
        }
        return at < filled ? buffer[at++] : -1;
    }
}
