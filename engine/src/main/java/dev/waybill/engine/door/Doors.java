package dev.waybill.engine.door;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.WaybillException;
import dev.waybill.api.admin.Right;
import dev.waybill.api.operate.DoorStatus;
import dev.waybill.engine.Every;
import dev.waybill.engine.access.Gate;
import dev.waybill.engine.codec.Decoder;
import dev.waybill.engine.codec.Encoder;
import dev.waybill.engine.store.Peers;
import dev.waybill.security.Principal;
import dev.waybill.security.ProcessSettings;
import java.time.Instant;
import java.time.InstantSource;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.ServiceLoader;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import java.util.stream.Stream;

/** The doors that are open on this server, and what the store's other servers say of theirs. Thread-safe. */
public final class Doors {
    private static final List<String> SWITCHES =
            List.of("waybill.amqp.port", "waybill.gateways", "waybill.mail.address");
    private static final String SUBJECT = "doors";
    private static final int FORMAT = 1;
    private static final int MOST_DOORS = 10_000;
    private static final long POST_MILLIS = 2000;

    private final List<Door> open = new CopyOnWriteArrayList<>();
    private final Doorway doorway;
    private final Peers peers;
    private final Gate gate;
    private final Every posting;
    private boolean started;

    public Doors(Doorway doorway, Peers peers, Gate gate, InstantSource clock) {
        this.doorway = doorway;
        this.peers = peers;
        this.gate = gate;
        posting = new Every(POST_MILLIS, clock);
    }

    /** Opens all that the settings ask for, or none. A second call does nothing. */
    public synchronized void start(Function<String, Optional<String>> source) {
        Function<String, Optional<String>> settings = name -> source.apply(name).filter(value -> !value.isBlank());
        Optional<String> asked = SWITCHES.stream()
                .filter(name -> settings.apply(name).isPresent())
                .findFirst();
        if (started || asked.isEmpty()) {
            return;
        }
        ServiceLoader<DoorProvider> providers = ServiceLoader.load(DoorProvider.class, Doors.class.getClassLoader());
        if (providers.findFirst().isEmpty()) {
            throw new WaybillException(
                    ErrorCode.INVALID_SETTING,
                    ProcessSettings.variable(asked.get()) + " is set, but waybill-doors is not on the class path");
        }
        try {
            providers.forEach(provider -> provider.open(doorway, settings, open::add));
            started = true;
        } catch (RuntimeException | Error e) {
            stop();
            throw e;
        }
    }

    public List<DoorStatus> list(Principal principal) {
        gate.requireOnNode(principal, Right.MONITOR);
        return Stream.concat(
                        open.stream().map(Door::status),
                        peers.reports(SUBJECT).stream()
                                .flatMap(report -> new Decoder(report)
                                                .expectVersion(FORMAT, "report of doors")
                                                .getAll(MOST_DOORS, Doors::decode)
                                                .stream()))
                .sorted(Comparator.comparing(DoorStatus::kind)
                        .thenComparing(DoorStatus::name)
                        .thenComparing(DoorStatus::server))
                .toList();
    }

    /** Called often, by one thread. */
    public void tick() {
        if (!open.isEmpty() && peers.isShared() && posting.isDue()) {
            peers.post(
                    SUBJECT,
                    new Encoder()
                            .putByte(FORMAT)
                            .putAll(open.stream().map(Door::status).toList(), Doors::encode)
                            .toBytes());
        }
    }

    public synchronized void stop() {
        open.forEach(Door::close);
        open.clear();
    }

    static void encode(DoorStatus door, Encoder out) {
        Instant errorAt = door.lastErrorAt();
        out.putString(door.kind().name())
                .putString(door.name())
                .putString(door.server())
                .putString(door.state().name())
                .putString(door.detail())
                .putLong(door.received())
                .putLong(door.sent())
                .putValue(door.lastError())
                .putBoolean(errorAt != null);
        if (errorAt != null) {
            out.putLong(errorAt.toEpochMilli());
        }
    }

    static DoorStatus decode(Decoder in) {
        return new DoorStatus(
                in.getEnum(DoorStatus.Kind.class),
                in.getString(),
                in.getString(),
                in.getEnum(DoorStatus.State.class),
                in.getString(),
                in.getLong(),
                in.getLong(),
                in.getOptional(String.class),
                in.getBoolean() ? Instant.ofEpochMilli(in.getLong()) : null);
    }
}
