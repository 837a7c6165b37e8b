package dev.waybill.security.keys;

import static dev.waybill.api.ErrorCode.INVALID_SETTING;
import static dev.waybill.api.ErrorCode.KEY_UNAVAILABLE;

import dev.waybill.fuzz.Scratch;
import dev.waybill.fuzz.Target;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Base64;
import java.util.Map;
import javax.crypto.spec.SecretKeySpec;

/** The master keys' file, and the key file as far as it is read with no password. */
public final class KeyTargets {
    private KeyTargets() {}

    public static Target<?> all() throws IOException {
        Path folder = Scratch.folder();
        var keys = new KeyFile(folder, null);
        keys.addAll(
                Map.of("master", new SecretKeySpec(new byte[32], "AES")),
                Map.of("ca", Authority.create("ca", Instant.EPOCH)));
        byte[] keyFile = Files.readAllBytes(keys.path());
        return Target.anyOf(
                Target.of(input -> MasterKeyFile.read(Files.write(folder.resolve("masters"), input)), INVALID_SETTING)
                        .then(masters -> masters.values()
                                .forEach(key -> Target.require(key.getEncoded().length == 32, "a key has 256 bits")))
                        .seeds("ab".repeat(32) + "\r\n\n" + Base64.getEncoder().encodeToString(new byte[32])),
                Target.of(
                                input -> {
                                    Files.write(keys.path(), input);
                                    return keys.names();
                                },
                                KEY_UNAVAILABLE)
                        .seeds(keyFile));
    }
}
