package dev.waybill.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** Reads a secret that a setting holds, or that is in the file which the same setting with {@code .file} names. */
public final class SecretSettings {
    private static final int MAX_BYTES = 16 << 10;

    private SecretSettings() {}

    /**
     * Spaces count, but not the byte order mark or the line end that an editor adds. A blank setting is unset, and an
     * empty file is an error.
     *
     * @param source gives a setting by its property name
     */
    public static Optional<String> read(Function<String, Optional<String>> source, String name) {
        String variable = name.toUpperCase(Locale.ROOT).replace('.', '_');
        Optional<String> given = source.apply(name).filter(value -> !value.isBlank());
        Optional<String> file = source.apply(name + ".file").map(String::strip).filter(value -> !value.isEmpty());
        if (given.isPresent() && file.isPresent()) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING, "Set " + variable + " or " + variable + "_FILE, not both");
        }
        return file.map(path -> text(path, variable + "_FILE"))
                .or(() -> given)
                .map(secret -> secret.replaceAll("\\A\uFEFF|[\\r\\n]+\\z", ""));
    }

    private static String text(String file, String variable) {
        try (InputStream in = new FileInputStream(file)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            String text = new String(bytes, UTF_8);
            if (bytes.length > MAX_BYTES || text.replace("\uFEFF", "").isBlank()) {
                throw new IOException(file + (bytes.length > MAX_BYTES ? " is larger than 16 KiB" : " is empty"));
            }
            return text;
        } catch (IOException e) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING, "Cannot use the file that " + variable + " names: " + e.getMessage());
        }
    }
}
