package dev.waybill.door.amqp;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.operate.DoorStatus;
import dev.waybill.door.DoorThreads;
import dev.waybill.door.Shift;
import dev.waybill.door.Tally;
import dev.waybill.engine.door.Door;
import dev.waybill.engine.door.Doorway;
import dev.waybill.log.Warnings;
import java.io.IOException;
import java.lang.System.Logger;
import java.lang.System.Logger.Level;
import java.net.InetSocketAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Takes connections up to its limits, and cuts those that stall. */
final class AmqpListener implements Door {
    private static final Logger LOG = System.getLogger(AmqpListener.class.getName());

    /** So that one machine with no password cannot take every place. */
    private static final int STRANGERS_PER_ADDRESS = 100;

    private static final int WATCH_MILLIS = 250;
    private static final long FAREWELL_MILLIS = 2000;

    private final Warnings warnings = new Warnings(AmqpListener.class);
    private final Map<Client, Thread> clients = new ConcurrentHashMap<>();
    private final Shift shift = new Shift();
    private final AmqpSettings settings;
    private final House house;
    private final ServerSocket socket;
    private final Thread accepting;
    private final Thread watching;
    private volatile boolean failing;

    AmqpListener(Doorway doorway, AmqpSettings settings) {
        this.settings = settings;
        house = new House(
                doorway,
                new Tally(DoorStatus.Kind.AMQP, settings.url(), doorway.server()),
                new Budget(Runtime.getRuntime().maxMemory() / 4));
        socket = listen(settings.address());
        accepting = DoorThreads.start("amqp-listener", this::acceptAll);
        watching = DoorThreads.start("amqp-watch", this::watch);
        LOG.log(Level.INFO, () -> "Waybill takes AMQP 1.0 at " + settings.url());
    }

    @Override
    public DoorStatus status() {
        int open = clients.size();
        return house.tally()
                .status(
                        failing || open >= settings.maxConnections()
                                ? DoorStatus.State.FAILING
                                : DoorStatus.State.WORKING,
                        open + " of " + settings.maxConnections() + " connections in use");
    }

    @Override
    public void close() {
        shift.end();
        Wire.cut(socket);
        DoorThreads.awaitEnd(List.of(accepting, watching));
        clients.keySet().forEach(Client::stop);
        DoorThreads.awaitEnd(clients.values(), FAREWELL_MILLIS);
        clients.keySet().forEach(client -> client.wire().close());
        DoorThreads.awaitEnd(clients.values());
    }

    private static ServerSocket listen(InetSocketAddress address) {
        try {
            return new ServerSocket(address.getPort(), 1024, address.getAddress());
        } catch (IOException e) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING,
                    ("Cannot listen for AMQP on port %d of %s: %s. Stop what uses it, or set WAYBILL_AMQP_PORT to another"
                                    + " port, or WAYBILL_AMQP_BIND to an address of this machine")
                            .formatted(address.getPort(), address.getHostString(), e.getMessage()),
                    e);
        }
    }

    private void acceptAll() {
        while (shift.isOn()) {
            try {
                admit(socket.accept());
                failing = false;
            } catch (IOException | RuntimeException | OutOfMemoryError e) {
                if (shift.rest(WATCH_MILLIS)) {
                    failing = true;
                    trouble("The AMQP listener cannot take a connection: " + Tally.describe(e));
                }
            }
        }
    }

    private void admit(Socket caller) {
        var wire = new Wire(caller, settings);
        String refusal = refusalOf(wire.address());
        if (refusal != null) {
            wire.close();
            trouble("An AMQP connection from " + wire.address() + " was refused: " + refusal);
            return;
        }
        try {
            var client = new Client(house, wire, settings.idleTimeout());
            // Its removal waits for the entry.
            clients.computeIfAbsent(
                    client,
                    same -> DoorThreads.start("amqp-client", () -> {
                        try {
                            client.run();
                        } finally {
                            clients.remove(client);
                        }
                    }));
        } catch (RuntimeException | OutOfMemoryError e) {
            wire.close();
            throw e;
        }
    }

    private @Nullable String refusalOf(String address) {
        if (clients.size() >= settings.maxConnections()) {
            return settings.maxConnections() + " are open. Close some, or raise WAYBILL_AMQP_MAX_CONNECTIONS";
        }
        long strangers = clients.keySet().stream()
                .filter(client -> client.wire().isStrangerFrom(address))
                .count();
        return strangers < STRANGERS_PER_ADDRESS ? null : strangers + " from there have yet to sign in";
    }

    private void watch() {
        while (shift.rest(WATCH_MILLIS)) {
            clients.keySet().forEach(client -> client.wire().cutIfStalled());
        }
    }

    private void trouble(String text) {
        house.tally().error(text);
        warnings.warn(text);
    }
}
