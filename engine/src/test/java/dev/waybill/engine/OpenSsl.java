package dev.waybill.engine;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;

/** The real {@code openssl}, working in one folder. */
record OpenSsl(Path folder) {
    static final String P256 = "ec -pkeyopt ec_paramgen_curve:P-256";

    record Result(int status, String output) {}

    Result attempt(String arguments) {
        try {
            Process process = new ProcessBuilder(("openssl " + arguments).split(" +", -1))
                    .directory(folder.toFile())
                    .redirectErrorStream(true)
                    .start();
            process.getOutputStream().close();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            return new Result(process.waitFor(), output);
        } catch (IOException | InterruptedException e) {
            throw new AssertionError(e);
        }
    }

    void run(String arguments) {
        Result result = attempt(arguments);
        assertThat(result.status()).as(result.output()).isZero();
    }

    /** Writes NAME.key and NAME.pem, and returns the certificate. */
    String makeKey(String name, String kind) {
        run("req -x509 -newkey %s -nodes -days 30 -subj /CN=%2$s -keyout %2$s.key -out %2$s.pem".formatted(kind, name));
        return text(name + ".pem");
    }

    byte[] sign(String name, byte[] content, String options) {
        write("content.bin", content);
        run("cms -sign -binary -in content.bin -signer %s.pem -inkey %1$s.key -out signed %s".formatted(name, options));
        return read("signed");
    }

    String text(String file) {
        return new String(read(file), UTF_8);
    }

    byte[] read(String file) {
        try {
            return Files.readAllBytes(folder.resolve(file));
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    Path write(String file, byte[] content) {
        try {
            return Files.write(folder.resolve(file), content);
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }
}
