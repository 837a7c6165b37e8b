package dev.waybill.security.backup;

import static dev.waybill.api.ErrorCode.INVALID_SETTING;
import static dev.waybill.api.ErrorCode.STORE_DAMAGED;
import static dev.waybill.api.ErrorCode.UNKNOWN_FORMAT;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.engine.codec.Encoder;
import dev.waybill.fuzz.Scratch;
import dev.waybill.fuzz.Target;
import dev.waybill.security.Sha256;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Map;
import java.util.TreeMap;

/** A backup's manifest and checksums. */
public final class BackupTargets {
    private BackupTargets() {}

    public static Target<?> all() throws IOException {
        Path file = Scratch.folder().resolve("backup");
        var manifest = new Manifest(Instant.EPOCH, "store", new TreeMap<>(Map.of("master", "ab")));
        var whole = new ByteArrayOutputStream();
        BackupFile.write(whole, manifest, out -> out.write(new byte[20]));
        return Target.anyOf(
                Target.of(input -> verified(Files.write(file, input)), INVALID_SETTING, STORE_DAMAGED, UNKNOWN_FORMAT)
                        .then(found -> Target.require(found.equals(manifest), "only the backup as written verifies"))
                        .seeds(whole.toByteArray()),
                Target.of(
                                input -> BackupFile.open(Files.write(file, withChecksum(input))),
                                INVALID_SETTING,
                                STORE_DAMAGED,
                                UNKNOWN_FORMAT)
                        .seeds("waybill-backup 1\n" + manifest.text()));
    }

    private static Manifest verified(Path file) throws IOException {
        BackupFile backup = BackupFile.open(file);
        backup.openSnapshot().close();
        return backup.manifest();
    }

    private static byte[] withChecksum(byte[] text) {
        return Encoder.join(text, ("sha256 " + Sha256.hex(text) + "\n").getBytes(UTF_8));
    }
}
