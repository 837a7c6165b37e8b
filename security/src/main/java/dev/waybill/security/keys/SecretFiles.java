package dev.waybill.security.keys;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.io.FileInputStream;
import java.io.IOException;
import java.nio.file.Path;

/** Reads the small files in which an operator supplies secrets. */
public final class SecretFiles {
    private static final int MAX_BYTES = 16 << 10;

    private SecretFiles() {}

    /** Without the byte order mark and line end that an editor may add. */
    public static String text(Path file, String setting) {
        try (var in = new FileInputStream(file.toFile())) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            String text = new String(bytes, UTF_8).replace("\uFEFF", "").strip();
            if (text.isEmpty() || bytes.length > MAX_BYTES) {
                throw new IOException(text.isEmpty() ? "it is empty" : "it is larger than 16 KiB");
            }
            return text;
        } catch (IOException e) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING,
                    "Cannot use %s, which %s names: %s".formatted(file, setting, e.getMessage()));
        }
    }
}
