package dev.waybill.insurance.demo;

import dev.waybill.insurance.domain.Host;
import dev.waybill.insurance.service.Settings;
import jakarta.annotation.PreDestroy;
import jakarta.enterprise.context.ApplicationScoped;
import jakarta.inject.Inject;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

/** The two simulated hosts. Their files share nothing with the application's database or its transactions. */
@ApplicationScoped
public class Simulators {
    private final Map<Host, SimulatedHost> hosts = new ConcurrentHashMap<>();
    private final List<Journal> journals = new CopyOnWriteArrayList<>();

    @Inject
    private Settings settings;

    public void open() throws IOException {
        Path folder = Files.createDirectories(settings.dataFolder().resolve("simulated-hosts"));
        for (Host host : Host.values()) {
            Journal journal = new Journal(folder.resolve(host.id() + ".jsonl"));
            journals.add(journal);
            SimulatedHost simulated = new SimulatedHost(host, DemoMembers.all(), journal::append);
            journal.replay(simulated::restore);
            hosts.put(host, simulated);
        }
    }

    /** Empty outside the demo. */
    public Optional<SimulatedHost> find(String hostId) {
        return Host.withId(hostId).map(hosts::get);
    }

    @PreDestroy
    void close() {
        try {
            for (Journal journal : journals) {
                journal.close();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
