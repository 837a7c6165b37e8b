package dev.waybill.security.backup;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.security.Sha256;
import java.io.BufferedOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.channels.Channels;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.security.DigestOutputStream;
import java.security.MessageDigest;
import java.time.DateTimeException;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A backup: a manifest in text, a store's snapshot, and the SHA-256 of both. The manifest has a checksum of its own, so
 * that it can be relied on before the rest is read.
 */
public final class BackupFile {
    private static final String MAGIC = "waybill-backup ";
    private static final int FORMAT = 1;
    private static final String MANIFEST_END = "sha256 ";
    private static final int CHECKSUM_BYTES = 64;
    private static final int MAX_MANIFEST_BYTES = 16 << 20;
    private static final int BUFFER_BYTES = 64 << 10;

    private final Path path;
    private final Manifest manifest;
    private final int manifestBytes;

    public interface Body {
        void writeTo(OutputStream out) throws IOException;
    }

    private BackupFile(Path path, Manifest manifest, int manifestBytes) {
        this.path = path;
        this.manifest = manifest;
        this.manifestBytes = manifestBytes;
    }

    /** After a failure, what was written lacks its checksum. It does not close the stream. */
    public static void write(OutputStream out, Manifest manifest, Body snapshot) throws IOException {
        byte[] text = (MAGIC + FORMAT + "\n" + manifest.text()).getBytes(US_ASCII);
        MessageDigest whole = Sha256.newDigest();
        var digesting = new BufferedOutputStream(new DigestOutputStream(out, whole), BUFFER_BYTES);
        digesting.write(text);
        digesting.write((MANIFEST_END + Sha256.hex(text) + "\n").getBytes(US_ASCII));
        snapshot.writeTo(digesting);
        digesting.flush();
        out.write(hex(whole.digest()).getBytes(US_ASCII));
        out.flush();
    }

    /** Whether the file begins as a backup of any release does. */
    public static boolean resembles(Path file) throws IOException {
        try (InputStream in = Files.newInputStream(file)) {
            return Arrays.equals(in.readNBytes(MAGIC.length()), MAGIC.getBytes(US_ASCII));
        }
    }

    /** Reads the manifest alone. */
    public static BackupFile open(Path file) throws IOException {
        if (!Files.readAttributes(file, BasicFileAttributes.class).isRegularFile() || !resembles(file)) {
            throw new WaybillException(ErrorCode.INVALID_SETTING, file + " is not a file that 'waybill backup' wrote");
        }
        String start;
        try (InputStream in = Files.newInputStream(file)) {
            start = new String(in.readNBytes(MAX_MANIFEST_BYTES), ISO_8859_1);
        }
        Matcher format = Pattern.compile(MAGIC + "([0-9]{1,9})\n").matcher(start);
        if (format.lookingAt() && Integer.parseInt(format.group(1)) > FORMAT) {
            throw new WaybillException(
                    ErrorCode.UNKNOWN_FORMAT,
                    "%s is a backup of format %s, and this release reads format %d. Use the release that wrote it."
                            .formatted(file, format.group(1), FORMAT));
        }
        String text = start.substring(0, start.indexOf("\n" + MANIFEST_END) + 1);
        String end = MANIFEST_END + Sha256.hex(text.getBytes(ISO_8859_1)) + "\n";
        if (!start.startsWith(end, text.length())) {
            throw damaged(file);
        }
        try {
            return new BackupFile(file, Manifest.parse(text.lines().toList()), text.length() + end.length());
        } catch (DateTimeException e) {
            throw damaged(file);
        }
    }

    public Manifest manifest() {
        return manifest;
    }

    /** Reads the whole file, and fails with {@code STORE_DAMAGED} unless it fits its checksum. */
    public void verify() throws IOException {
        MessageDigest whole = Sha256.newDigest();
        byte[] buffer = new byte[BUFFER_BYTES];
        try (InputStream in = Files.newInputStream(path)) {
            for (long left = Files.size(path) - CHECKSUM_BYTES; left > 0; left -= buffer.length) {
                whole.update(buffer, 0, in.readNBytes(buffer, 0, (int) Math.min(left, buffer.length)));
            }
            if (!Arrays.equals(
                    in.readNBytes(CHECKSUM_BYTES), hex(whole.digest()).getBytes(US_ASCII))) {
                throw damaged(path);
            }
        }
    }

    /** Verifies the file first. The checksum follows the snapshot, which must know its own end. */
    public InputStream openSnapshot() throws IOException {
        verify();
        return Channels.newInputStream(FileChannel.open(path).position(manifestBytes));
    }

    private static WaybillException damaged(Path file) {
        return new WaybillException(
                ErrorCode.STORE_DAMAGED,
                "The backup " + file + " is damaged or cut short: it does not fit its checksum");
    }

    private static String hex(byte[] bytes) {
        return HexFormat.of().formatHex(bytes);
    }
}
