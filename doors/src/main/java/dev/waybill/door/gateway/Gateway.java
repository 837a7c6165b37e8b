package dev.waybill.door.gateway;

import dev.waybill.api.operate.DoorStatus;
import dev.waybill.door.DoorThreads;
import dev.waybill.door.Shift;
import dev.waybill.door.Tally;
import dev.waybill.engine.door.Door;
import dev.waybill.engine.door.Doorway;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One provider, and a thread for each route to or from it. */
final class Gateway implements Door {
    private static final long PATIENCE_MILLIS = 5000;

    private final Shift shift = new Shift();
    private final List<Lane> lanes = new ArrayList<>();
    private final List<Thread> threads = new ArrayList<>();
    private final ProviderLoader loader;
    private final Tally tally;

    Gateway(Doorway doorway, GatewaySettings settings) {
        loader = new ProviderLoader(settings.name(), settings.jars());
        tally = new Tally(DoorStatus.Kind.GATEWAY, settings.name(), doorway.server());
        Callable<Object> factory = factoryOf(settings);
        for (Route route : settings.routes()) {
            var lane = new Lane(doorway, settings, route, tally, shift);
            lanes.add(lane);
            threads.add(DoorThreads.start("gateway-" + settings.name(), () -> {
                Thread.currentThread().setContextClassLoader(loader);
                lane.run(factory, route.outbound() ? new Outbound(lane) : new Inbound(lane));
            }));
        }
    }

    @Override
    public DoorStatus status() {
        List<Lane.Report> reports = lanes.stream().map(Lane::report).toList();
        return tally.status(
                Stream.of(DoorStatus.State.FAILING, DoorStatus.State.WORKING)
                        .filter(state -> reports.stream().anyMatch(report -> report.state() == state))
                        .findFirst()
                        .orElse(DoorStatus.State.STANDBY),
                reports.stream().map(Lane.Report::detail).collect(Collectors.joining("; ")));
    }

    @Override
    public void close() {
        shift.end();
        DoorThreads.awaitEnd(threads, PATIENCE_MILLIS);
        lanes.forEach(lane -> threads.add(DoorThreads.start("gateway-stop", lane::hangUp)));
        DoorThreads.awaitEnd(threads, PATIENCE_MILLIS);
        // The loader stays open: a provider's own threads still load classes as they wind down.
    }

    /** A class that is missing or misconfigured stops the start. */
    private Callable<Object> factoryOf(GatewaySettings settings) {
        if (!settings.jndi().isEmpty()) {
            return () -> Factories.lookUp(settings, loader);
        }
        Object factory = Factories.construct(settings, loader);
        return () -> factory;
    }
}
