package dev.waybill.door.amqp;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.waybill.api.ErrorCode;
import dev.waybill.api.Origin;
import dev.waybill.api.WaybillException;
import dev.waybill.door.Tally;
import dev.waybill.log.Warnings;
import dev.waybill.security.Principal;
import java.io.IOException;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.apache.qpid.protonj2.buffer.ProtonBufferAllocator;
import org.apache.qpid.protonj2.engine.Connection;
import org.apache.qpid.protonj2.engine.ConnectionState;
import org.apache.qpid.protonj2.engine.Engine;
import org.apache.qpid.protonj2.engine.EngineFactory;
import org.apache.qpid.protonj2.engine.EventHandler;
import org.apache.qpid.protonj2.types.transport.AMQPHeader;
import org.apache.qpid.protonj2.types.transport.AmqpError;
import org.apache.qpid.protonj2.types.transport.ConnectionError;
import org.apache.qpid.protonj2.types.transport.ErrorCondition;
import org.jspecify.annotations.Nullable;

/** One connection, from its first byte to giving back what it held. All of it runs on the thread that calls {@link #run}. */
final class Client implements Wire.Sink {
    static final int MAX_FRAME_BYTES = 128 << 10;

    private static final Warnings WARNINGS = new Warnings(Client.class);
    private static final int MOST_SESSIONS = 1024;
    private static final int EVENTS_PER_ROUND = 64;
    private static final long LONGEST_WAIT_MILLIS = 1000;

    private final BlockingQueue<Runnable> events = new LinkedBlockingQueue<>();
    private final Engine protocol = EngineFactory.PROTON.createEngine();
    private final House house;
    private final Wire wire;
    private final Duration idleTimeout;
    private @Nullable Principal principal;
    private @Nullable Links links;
    private Runnable freeClientId = () -> {};
    private @Nullable Ending ending;
    private @Nullable ErrorCondition farewell;
    private boolean heardFrom;

    /** Whether AMQP's own header has gone out, which follows SASL. No frame may come before it. */
    private boolean greeted;

    Client(House house, Wire wire, Duration idleTimeout) {
        this.house = house;
        this.wire = wire;
        this.idleTimeout = idleTimeout;
    }

    Wire wire() {
        return wire;
    }

    void run() {
        try {
            begin();
            for (long waitMillis = LONGEST_WAIT_MILLIS; ending == null; ) {
                waitMillis = round(waitMillis);
            }
        } catch (IOException | InterruptedException e) {
            lost(Tally.describe(e));
        } catch (RuntimeException | OutOfMemoryError | StackOverflowError e) {
            fail(e);
        } finally {
            finish();
        }
    }

    /** Any thread may call it. */
    void stop() {
        events.add(() ->
                end(Ending.DETACHED, new ErrorCondition(ConnectionError.CONNECTION_FORCED, "The server is stopping")));
    }

    @Override
    public void onBytes(byte[] bytes) {
        events.add(() -> {
            heardFrom = true;
            wire.consumed();
            protocol.ingest(ProtonBufferAllocator.defaultAllocator().copy(bytes));
        });
    }

    @Override
    public void onEnd(String why) {
        events.add(() -> lost(why));
    }

    private void begin() throws IOException {
        protocol.outputConsumer(this::write);
        // A message's size is limited instead, and clients choose how small their frames are.
        protocol.configuration().setMaxTransfersPerDelivery(Integer.MAX_VALUE);
        protocol.saslDriver()
                .server()
                .setListener(new PlainSasl(
                        house.engine().signIns(), new Origin(wire.address(), ""), who -> principal = who, this::lost));
        protocol.start()
                .setContainerId(house.doorway().server())
                .setMaxFrameSize(MAX_FRAME_BYTES)
                .setChannelMax(MOST_SESSIONS - 1)
                .setIdleTimeout(idleTimeout.toMillis())
                .openHandler(guarded(this::open))
                .closeHandler(guarded(closed -> end(Ending.DETACHED, null)));
        wire.start(this);
    }

    /** Returns how long the next may wait for something to happen. */
    private long round(long waitMillis) throws IOException, InterruptedException {
        Runnable event = events.poll(waitMillis, TimeUnit.MILLISECONDS);
        for (int count = 1; event != null && ending == null; count++) {
            event.run();
            event = count < EVENTS_PER_ROUND ? events.poll() : null;
        }
        if (protocol.isFailed()) {
            fail(protocol.failureCause());
        }
        if (links == null || ending != null) {
            wire.flush();
            return LONGEST_WAIT_MILLIS;
        }
        links.visit().answers().give();
        boolean more = links.pump();
        long now = TimeUnit.NANOSECONDS.toMillis(System.nanoTime());
        long nextTick = protocol.tick(now);
        wire.flush();
        if (protocol.isFailed() || protocol.connection().isLocallyClosed()) {
            lost("it was silent for longer than WAYBILL_AMQP_IDLE_TIMEOUT");
        }
        return more ? 0 : Math.min(LONGEST_WAIT_MILLIS, nextTick == 0 ? Long.MAX_VALUE : nextTick - now);
    }

    private void open(Connection connection) {
        Principal who = requireNonNull(principal, "SASL comes first");
        String clientId = connection.getRemoteContainerId();
        connection.setOfferedCapabilities(
                Words.SOLE_CONNECTION, Words.ANONYMOUS_RELAY, Words.DELAYED_DELIVERY, Words.SHARED_SUBSCRIPTIONS);
        try {
            if (Words.has(connection.getRemoteDesiredCapabilities(), Words.SOLE_CONNECTION)) {
                freeClientId = house.engine().reserveClientId(who, clientId);
            }
        } catch (WaybillException e) {
            boolean badId = e.code() == ErrorCode.IN_USE || e.code() == ErrorCode.INVALID_NAME;
            note(String.valueOf(e.getMessage()));
            end(Ending.DETACHED, badId ? Conditions.badClientId(e) : Conditions.of(e));
            return;
        }
        links = new Links(
                new Visit(house, who, clientId, new Answers(), this::note, events::add, this::guard), connection);
        connection.setProperties(Map.of(Words.PRODUCT, "Waybill")).open();
        wire.signedIn();
    }

    private void write(ProtonBuffer bytes) {
        try (bytes) {
            greeted = greeted || bytes.equals(AMQPHeader.getAMQPHeader().getBuffer());
            wire.write(bytes);
        } catch (IOException e) {
            lost(String.valueOf(e.getMessage()));
        }
    }

    private <T> EventHandler<T> guarded(Consumer<T> handler) {
        return subject -> guard(() -> handler.accept(subject));
    }

    /** The library would swallow some handlers' failures. Frames that follow the end are not acted on. */
    private void guard(Runnable work) {
        try {
            if (ending == null) {
                work.run();
            }
        } catch (RuntimeException e) {
            fail(e);
        }
    }

    private void fail(Throwable failure) {
        if (ending != null) {
            return;
        }
        if (failure instanceof WaybillException known) {
            note(String.valueOf(known.getMessage()));
            end(Ending.DETACHED, Conditions.of(known));
        } else if (protocol.isFailed()) {
            lost(Tally.describe(protocol.failureCause()));
        } else {
            WARNINGS.error("An AMQP connection from " + wire.address() + " was closed after this fault", failure);
            note(failure.toString());
            end(Ending.VANISHED, new ErrorCondition(AmqpError.INTERNAL_ERROR, "The server's log has the cause"));
        }
    }

    /** A port check that sends nothing is no error. */
    private void lost(String why) {
        if (ending == null && (heardFrom || !why.startsWith("it hung up"))) {
            note("The connection has ended: " + why);
        }
        end(Ending.VANISHED, null);
    }

    private void end(Ending how, @Nullable ErrorCondition condition) {
        if (ending == null) {
            ending = how;
            farewell = condition;
        }
    }

    private void note(String error) {
        house.tally()
                .error((principal == null ? "A client" : principal.name()) + " at " + wire.address() + ": " + error);
    }

    /** The close comes last, so that a client who has seen it finds its messages back and its id free. */
    private void finish() {
        try {
            try {
                if (links != null) {
                    links.endAll(requireNonNullElse(ending, Ending.VANISHED));
                }
            } finally {
                freeClientId.run();
                sayFarewell();
            }
        } catch (RuntimeException e) {
            note(Tally.describe(e));
        } finally {
            wire.leave();
        }
    }

    private void sayFarewell() {
        Connection connection = protocol.connection();
        if (protocol.isFailed() && greeted && connection.getState() == ConnectionState.IDLE) {
            write(FailedOpen.frames(
                    house.doorway().server(),
                    requireNonNullElse(farewell, FailedOpen.unreadable(protocol.failureCause()))));
        }
        if (protocol.isFailed() || protocol.isShutdown() || connection.getRemoteState() == ConnectionState.IDLE) {
            return;
        }
        if (connection.getState() == ConnectionState.IDLE) {
            connection.setProperties(Map.of(Words.OPEN_FAILED, true)).open();
        }
        connection.setCondition(farewell).close();
    }
}
