package dev.waybill.security.keys;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import java.nio.file.Path;
import java.util.Base64;
import java.util.HexFormat;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import javax.crypto.SecretKey;
import javax.crypto.spec.SecretKeySpec;

/** The master keys that an operator supplies: one to a line, in hex or Base64, the current one first. */
public final class MasterKeyFile {
    private MasterKeyFile() {}

    /** Returns the keys by name, in the file's order. */
    public static Map<String, SecretKey> read(Path file) {
        Map<String, SecretKey> keys = new LinkedHashMap<>();
        List<String> lines =
                SecretFiles.text(file, "WAYBILL_MASTER_KEY_FILE").lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i).strip();
            if (!line.isEmpty()) {
                SecretKey key = new SecretKeySpec(decode(line, i + 1, file), "AES");
                keys.put("master-" + HexFormat.of().formatHex(Secrets.hmac(key, new byte[0]), 0, 8), key);
            }
        }
        return keys;
    }

    private static byte[] decode(String line, int number, Path file) {
        if (line.matches("\\p{XDigit}{64}")) {
            return HexFormat.of().parseHex(line);
        }
        if (line.matches("[A-Za-z0-9+/_-]{43}=?")) {
            return Base64.getDecoder().decode(line.replace('-', '+').replace('_', '/'));
        }
        throw new WaybillException(
                ErrorCode.INVALID_SETTING,
                "Line %d of %s (WAYBILL_MASTER_KEY_FILE) is not 32 bytes in hex or Base64. Make a key with: openssl rand -base64 32"
                        .formatted(number, file));
    }
}
