package dev.waybill.security.audit;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.AuditCheckpoint;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A signed line that says which hash a trail had at one sequence.
 *
 * @param exportFrom in the line that opens an export, the first record that must follow; otherwise 0
 * @param certificate the signer's, as Base64 of DER
 * @param signed the part of the line that the signature covers: all before that member
 * @param signature detached CMS, as Base64 of DER
 */
public record Checkpoint(
        long sequence,
        String hash,
        String trail,
        Instant time,
        long exportFrom,
        String certificate,
        String signed,
        String signature) {

    private static final String OPENING = "{\"checkpoint\":";
    private static final int FORMAT = 1;

    public static Checkpoint sign(
            CheckpointSigner signer, String trail, long sequence, String hash, long now, long exportFrom) {
        var time = Instant.ofEpochMilli(now);
        String certificate = signer.certificate();
        String signed = OPENING + FORMAT
                + ",\"sequence\":" + sequence
                + ",\"hash\":" + Texts.quote(hash)
                + ",\"trail\":" + Texts.quote(trail)
                + ",\"time\":" + Texts.quote(time)
                + ",\"exportFrom\":" + exportFrom
                + ",\"certificate\":" + Texts.quote(certificate);
        String signature = signer.sign(signed.getBytes(UTF_8));
        return new Checkpoint(sequence, hash, trail, time, exportFrom, certificate, signed, signature);
    }

    /** Returns null if the line is no checkpoint of this format. It does not check the signature. */
    public static @Nullable Checkpoint parse(String line) {
        try {
            var in = new Members(line);
            if (in.number("checkpoint") != FORMAT) {
                return null;
            }
            var checkpoint = new Checkpoint(
                    in.number("sequence"),
                    in.text("hash"),
                    in.text("trail"),
                    in.time("time"),
                    in.number("exportFrom"),
                    in.text("certificate"),
                    in.soFar(),
                    in.text("signature"));
            in.end();
            return checkpoint;
        } catch (IllegalArgumentException malformed) {
            return null;
        }
    }

    /** Reads checkpoints as people keep them: several to a text, and perhaps indented, wrapped or behind a byte order mark. */
    public static List<Checkpoint> parseSaved(List<String> texts) {
        List<Checkpoint> checkpoints = new ArrayList<>();
        for (String text : texts) {
            for (String line : text.replaceAll("[\\s\\uFEFF]", "").split("(?<=})", 0)) {
                Checkpoint checkpoint = parse(line);
                if (checkpoint == null) {
                    requireKnownFormat(line);
                    throw new WaybillException(
                            ErrorCode.INVALID_SETTING,
                            "A saved checkpoint is not in the form that 'waybill audit checkpoint' writes, which begins "
                                    + OPENING + FORMAT);
                }
                checkpoints.add(checkpoint);
            }
        }
        return checkpoints;
    }

    /** So that a newer release's file is not called forged. */
    static void requireKnownFormat(String line) {
        long format;
        try {
            format = new Members(line).number("checkpoint");
        } catch (IllegalArgumentException noCheckpoint) {
            return;
        }
        if (format > FORMAT) {
            throw new WaybillException(
                    ErrorCode.UNKNOWN_FORMAT,
                    "The checkpoint has format %d, and this release reads format %d".formatted(format, FORMAT));
        }
    }

    static boolean resembles(String line) {
        return line.startsWith(OPENING);
    }

    public String line() {
        return signed + ",\"signature\":" + Texts.quote(signature) + "}";
    }

    public AuditCheckpoint toApi() {
        return new AuditCheckpoint(trail, sequence, hash, time, line());
    }
}
