package dev.waybill.tests.support;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** A Payara Server domain with the demo, run by the distribution's {@code waybill-domain}. */
public final class PayaraDomain implements Server {
    private final Path folder = Workspace.newFolder("domain").resolve("waybill");
    private final int port = Workspace.freePort();
    private final int adminPort = Workspace.freePort();
    private final Path ear;

    public PayaraDomain(Path ear) {
        this.ear = ear;
        // The domain is no child of this JVM.
        Runtime.getRuntime().addShutdownHook(new Thread(() -> running().ifPresent(ProcessHandle::destroyForcibly)));
    }

    public int adminPort() {
        return adminPort;
    }

    public Command asadmin(String... arguments) {
        Stream<String> asadmin = Stream.of(
                Workspace.payaraServer().resolve("bin/asadmin").toString(),
                "--host=127.0.0.1",
                "--port=" + adminPort,
                "--user=admin",
                "--passwordfile=" + folder.resolve("config/asadmin-password"));
        return Command.start(
                Map.of(), Stream.concat(asadmin, Stream.of(arguments)).toList());
    }

    @Override
    public Command launch() {
        return Files.exists(folder) ? script("start") : script("create", "--demo");
    }

    @Override
    public void start() {
        launch().awaitSuccess();
    }

    @Override
    public void close() {
        if (running().isPresent()) {
            script("stop").awaitSuccess();
        }
    }

    @Override
    public int port() {
        return port;
    }

    @Override
    public Path data() {
        return folder.resolve("data");
    }

    @Override
    public Path transactionLog() {
        return folder.resolve("logs/server/tx");
    }

    @Override
    public ProcessHandle process() {
        return running().orElseThrow();
    }

    private Optional<ProcessHandle> running() {
        Path pid = folder.resolve("config/pid");
        try {
            return Files.exists(pid)
                    ? ProcessHandle.of(Long.parseLong(Files.readString(pid).strip()))
                    : Optional.empty();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Command script(String... arguments) {
        Map<String, String> settings = Map.of(
                "PAYARA_HOME", Workspace.payaraServer().toString(),
                "WAYBILL_PORT", Integer.toString(port),
                "WAYBILL_ASADMIN_PORT", Integer.toString(adminPort),
                "WAYBILL_EAR", ear.toString(),
                "JAVA_TOOL_OPTIONS", "-XX:TieredStopAtLevel=1");
        String script = Workspace.distribution().resolve("bin/waybill-domain").toString();
        return Command.start(
                settings,
                Stream.of(List.of(script), List.of(arguments), List.of(folder.toString()))
                        .flatMap(List::stream)
                        .toList());
    }
}
