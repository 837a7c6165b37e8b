package dev.waybill.cli.admin.message;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.cli.admin.noun.Noun;
import dev.waybill.cli.admin.terminal.Channel;
import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.cli.admin.terminal.Output;
import dev.waybill.console.rest.Reply.Content;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Carries a body between a message and a file or a standard stream, with no byte changed. */
final class Bodies {
    private static final int LARGEST_BYTES = 64 << 20;

    private Bodies() {}

    static byte[] read(Path file) throws IOException {
        byte[] bytes;
        try (InputStream in = open(file)) {
            bytes = in.readNBytes(LARGEST_BYTES + 1);
        }
        if (bytes.length > LARGEST_BYTES) {
            throw Exit.USAGE.because("A body has at most 64 MiB");
        }
        return bytes;
    }

    static InputStream open(Path file) throws IOException {
        if (Files.isDirectory(file)) {
            throw Exit.USAGE.because(file + " is a folder");
        }
        return file.equals(Channel.AS_FILE) ? System.in : Files.newInputStream(file);
    }

    /** Empty unless it is UTF-8 with no NUL. */
    static Optional<String> text(byte[] bytes) {
        try {
            return Optional.of(UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString())
                    .filter(text -> text.indexOf(0) < 0);
        } catch (CharacterCodingException binary) {
            return Optional.empty();
        }
    }

    /** Returns once all of it is out. Only for a terminal is it escaped. Null is standard output. */
    static void write(Noun command, @Nullable Path file, boolean overwrite, Content body) throws IOException {
        if (file == null && Channel.OUT.isTerminal(command.installation)) {
            var bytes = new ByteArrayOutputStream();
            body.writeTo(bytes);
            command.printLines(MessageViews.body(bytes.toByteArray()));
        } else {
            Output.write(file, overwrite, body);
        }
    }

    /** Null for standard output. A file that exists is refused, since it may be the only copy of other messages. */
    static @Nullable Path newFile(@Nullable Path file, boolean overwrite) {
        if (file == null || file.equals(Channel.AS_FILE)) {
            return null;
        } else if (!overwrite && Files.exists(file, LinkOption.NOFOLLOW_LINKS)) {
            throw Output.exists(file);
        } else if (!Files.isDirectory(file.toAbsolutePath().resolveSibling(""))) {
            throw Exit.USAGE.because(
                    "There is no folder " + file.toAbsolutePath().getParent());
        }
        return file;
    }
}
