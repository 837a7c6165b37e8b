package dev.waybill.cli.admin;

import dev.waybill.console.rest.Reply.Content;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import org.jspecify.annotations.Nullable;

/** Writes bytes that a signature covers, which therefore cannot be escaped for a terminal. */
final class Output {
    private Output() {}

    /** A file appears whole or not at all, so a failure leaves an earlier one as it was. Null is standard output. */
    @SuppressWarnings("SystemConsoleNull") // WaybillCommand chooses the console for which this test holds.
    static void write(@Nullable Path file, Content content) throws IOException {
        if (file == null) {
            if (System.console() != null) {
                throw Exit.USAGE.because("This is not for a terminal. Name a file, or redirect the output");
            }
            content.writeTo(System.out);
            if (System.out.checkError()) {
                throw new IOException("Cannot write all of the output");
            }
            return;
        }
        if (Files.exists(file) && !Files.isRegularFile(file)) {
            throw Exit.USAGE.because(file + " is not a plain file. Without one, this writes to standard output");
        }
        Path draft = Files.createTempFile(file.toAbsolutePath().getParent(), ".waybill", null);
        try {
            try (OutputStream out = Files.newOutputStream(draft)) {
                content.writeTo(out);
            }
            Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(draft);
        }
    }
}
