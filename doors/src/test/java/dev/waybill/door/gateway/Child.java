package dev.waybill.door.gateway;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.waybill.door.DoorThreads;
import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.LongSupplier;

/** A JVM that reports a number on its output, and that a test kills. */
final class Child implements AutoCloseable {
    private final List<String> command = new ArrayList<>();
    private final Path log;
    private Process process;
    private volatile long number;

    Child(Path log, Class<?> main, String... arguments) throws IOException {
        this.log = log;
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of("-Xmx400m", "-XX:TieredStopAtLevel=1", "-Djava.io.tmpdir=" + log.getParent()));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        command.addAll(List.of(arguments));
        start();
    }

    static void reportUntilOrphaned(LongSupplier number) throws InterruptedException {
        while (!System.out.checkError()) {
            System.out.println(number.getAsLong());
            Thread.sleep(7);
        }
        Runtime.getRuntime().halt(1);
    }

    long number() {
        return number;
    }

    void killAndRestart() throws IOException {
        close();
        start();
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    private void start() throws IOException {
        process = new ProcessBuilder(command)
                .redirectError(ProcessBuilder.Redirect.appendTo(log.toFile()))
                .start();
        BufferedReader lines = process.inputReader();
        number = Long.parseLong(requireNonNull(lines.readLine(), () -> "It has ended. See " + log));
        DoorThreads.start("test-child", () -> {
            var unused = catchThrowable(() -> lines.lines().forEach(line -> number = Long.parseLong(line)));
        });
    }
}
