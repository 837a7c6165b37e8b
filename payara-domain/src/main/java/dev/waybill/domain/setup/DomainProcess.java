package dev.waybill.domain.setup;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.domain.Layout;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** Stops and starts a domain's server through asadmin. */
final class DomainProcess {
    private final Layout layout;
    private final List<String> asadmin;

    /** {@code asadmin} is the program and its own options, such as the password file. */
    DomainProcess(Layout layout, List<String> asadmin) {
        this.layout = layout;
        this.asadmin = asadmin;
    }

    /** A killed server leaves its number behind, and a later process may have it. */
    Optional<ProcessHandle> running() throws IOException {
        Path file = layout.domain().resolve("config/pid");
        String number = Files.exists(file) ? Files.readString(file).strip() : "";
        if (!number.matches("\\d+")) {
            return Optional.empty();
        }
        Instant written = Files.getLastModifiedTime(file).toInstant();
        return ProcessHandle.of(Long.parseLong(number)).filter(process -> {
            ProcessHandle.Info info = process.info();
            return info.command().orElse("").contains("java")
                    && (info.commandLine().orElse("").contains(layout.domain().toString())
                            || info.startInstant().orElse(written).compareTo(written) <= 0);
        });
    }

    void stop() throws IOException, InterruptedException {
        Optional<ProcessHandle> server = running();
        if (server.isPresent()) {
            System.out.println("Stopping the domain ...");
            if (command("stop-domain", Map.of()).inheritIO().start().waitFor() != 0) {
                throw new Refusal("the domain did not stop, so nothing was changed.");
            }
            awaitEnd(server.get());
        }
    }

    /** Returns when the applications have loaded. */
    void start() throws IOException, InterruptedException {
        Files.deleteIfExists(layout.started());
        startPlainly();
        while (!Files.exists(layout.started())) {
            if (running().isEmpty()) {
                throw new Refusal("the domain ended while it was starting. See " + log());
            }
            Thread.sleep(100);
        }
        List<String> failed = Files.readAllLines(layout.started(), UTF_8);
        if (!failed.isEmpty()) {
            throw new Refusal(
                    "the domain is running, but these applications failed to load: " + failed + ". See " + log());
        }
    }

    /** Returns before the applications have loaded. Without the set-up, nothing tells when they have. */
    void startPlainly() throws IOException, InterruptedException {
        System.out.println("Starting the domain ...");
        if (command("start-domain", Map.of()).inheritIO().start().waitFor() != 0) {
            throw new Refusal("the domain did not start. See " + log());
        }
    }

    /** Finishes every transaction that is in doubt, in a start that ends before the applications run. */
    void recover() throws IOException, InterruptedException {
        System.out.println("Recovering transactions ...");
        Files.deleteIfExists(layout.started());
        Path output = Files.createTempFile("waybill-domain", ".txt");
        try {
            // To start-domain, a server that ends has failed. So its words count only if that is so.
            command("start-domain", Map.of(Layout.RECOVER_ONLY, "true"))
                    .redirectInput(ProcessBuilder.Redirect.INHERIT)
                    .redirectErrorStream(true)
                    .redirectOutput(output.toFile())
                    .start()
                    .waitFor();
            Optional<ProcessHandle> server = running();
            if (server.isPresent()) {
                awaitEnd(server.get());
            }
            if (!Files.exists(layout.started())) {
                throw new Refusal("the domain did not recover, so nothing was undone. See " + log() + "\n"
                        + new String(Files.readAllBytes(output), UTF_8));
            }
        } finally {
            Files.delete(output);
        }
    }

    private static void awaitEnd(ProcessHandle server) throws InterruptedException {
        while (server.isAlive() && server.info().command().isPresent()) {
            Thread.sleep(100);
        }
    }

    private ProcessBuilder command(String name, Map<String, String> environment) {
        List<String> words = new ArrayList<>(asadmin);
        Path domain = layout.domain();
        words.addAll(List.of(
                "--terse",
                name,
                "--domaindir",
                String.valueOf(domain.getParent()),
                String.valueOf(domain.getFileName())));
        var builder = new ProcessBuilder(words);
        builder.environment().putAll(environment);
        return builder;
    }

    private Path log() {
        return layout.domain().resolve("logs/server.log");
    }
}
