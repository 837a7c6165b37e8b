package dev.waybill.benchmarks;

import dev.waybill.store.postgres.testing.Programs;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** The distribution's {@code waybill serve}, on a loopback port and with a heap of 1 GiB. {@code JAVA_OPTS} reaches it. */
public final class ServerProcess implements AutoCloseable {
    private final int port = Programs.freePort();
    private final Path data;
    private final Path log;
    private final Process process;

    /** Returns when it is ready. Of Waybill's settings, it has only those given. */
    public ServerProcess(Path folder, List<String> options, Map<String, String> settings)
            throws IOException, InterruptedException {
        data = folder.resolve("server");
        log = folder.resolve("serve.log");
        List<String> words = new ArrayList<>(
                List.of(System.getProperty("waybill.distribution") + "/bin/waybill", "serve", "--port=" + port));
        words.addAll(options);
        var command = new ProcessBuilder(words).redirectErrorStream(true).redirectOutput(log.toFile());
        Map<String, String> environment = command.environment();
        environment.keySet().removeIf(name -> name.startsWith("WAYBILL_") && !name.equals("WAYBILL_PAYARA_MICRO"));
        environment.putAll(settings);
        environment.put("WAYBILL_DATA", data.toString());
        environment.put("JAVA_OPTS", "-Xms1g -Xmx1g -XX:+AlwaysPreTouch " + environment.getOrDefault("JAVA_OPTS", ""));
        process = command.start();
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        while (!output().contains("Press Ctrl-C to stop.")) {
            if (!process.isAlive()) {
                throw new IOException(output());
            }
            Thread.sleep(200);
        }
    }

    public URI uri(String path) {
        return URI.create("http://127.0.0.1:" + port + path);
    }

    public Path data() {
        return data;
    }

    /** All that it has printed. */
    public String output() throws IOException {
        return Files.readString(log);
    }

    public Duration processorTime() {
        return process.info().totalCpuDuration().orElseThrow();
    }

    /** Its data is thrown away, so nothing is gained by waiting for deliveries that a failed check left stuck. */
    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }
}
