package dev.waybill.door.amqp;

import static java.util.Objects.requireNonNullElse;

import dev.waybill.door.DoorThreads;
import dev.waybill.door.Tally;
import java.io.Closeable;
import java.io.IOException;
import java.io.InputStream;
import java.net.Socket;
import java.util.Arrays;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import javax.net.ssl.SSLSocketFactory;
import org.apache.qpid.protonj2.buffer.ProtonBuffer;
import org.jspecify.annotations.Nullable;

/** One connection's socket. Its client's thread writes, a thread of its own reads, and any thread may close it. */
final class Wire implements AutoCloseable {
    private static final long HANDSHAKE_NANOS = TimeUnit.SECONDS.toNanos(10);
    private static final long LINGER_MILLIS = 1000;
    private static final int CHUNK_BYTES = 32 << 10;
    private static final int CHUNKS_AHEAD = 16;

    private final Semaphore room = new Semaphore(CHUNKS_AHEAD);
    private final long acceptedAt = System.nanoTime();
    private final byte[] unsent = new byte[CHUNK_BYTES];
    private final Socket socket;
    private final AmqpSettings settings;
    private final String address;
    private Socket secured;
    private int unsentBytes;
    private @Nullable Thread reader;
    private volatile boolean stranger = true;
    private volatile boolean leaving;
    private volatile boolean writing;
    private volatile long writingSince;
    private volatile @Nullable String whyCut;

    /** What the reader hands on. Neither method may block. */
    interface Sink {
        /** The reader stops after a few, until {@link Wire#consumed} makes room. */
        void onBytes(byte[] bytes);

        void onEnd(String why);
    }

    Wire(Socket socket, AmqpSettings settings) {
        this.socket = socket;
        this.settings = settings;
        secured = socket;
        address = socket.getInetAddress().getHostAddress();
    }

    static void cut(Closeable socket) {
        try {
            socket.close();
        } catch (IOException ignored) {
            // Nothing more can be done with it.
        }
    }

    String address() {
        return address;
    }

    void start(Sink sink) throws IOException {
        socket.setTcpNoDelay(true);
        SSLSocketFactory tls = settings.tls();
        if (tls != null) {
            secured = tls.createSocket(socket, null, false);
        }
        InputStream in = secured.getInputStream();
        reader = DoorThreads.start("amqp-reader", () -> sink.onEnd(readAll(in, sink)));
    }

    void consumed() {
        room.release();
    }

    void signedIn() {
        stranger = false;
    }

    boolean isStrangerFrom(String other) {
        return stranger && address.equals(other);
    }

    void write(ProtonBuffer bytes) throws IOException {
        while (bytes.isReadable()) {
            int length = Math.min(bytes.getReadableBytes(), unsent.length - unsentBytes);
            bytes.readBytes(unsent, unsentBytes, length);
            unsentBytes += length;
            if (unsentBytes == unsent.length) {
                flush();
            }
        }
    }

    void flush() throws IOException {
        if (unsentBytes > 0) {
            writingSince = System.nanoTime();
            writing = true;
            try {
                secured.getOutputStream().write(unsent, 0, unsentBytes);
            } catch (IOException e) {
                throw new IOException(whyOver(e), e);
            } finally {
                writing = false;
                unsentBytes = 0;
            }
        }
    }

    /** A write has no time-out of its own. */
    void cutIfStalled() {
        long now = System.nanoTime();
        if (stranger && now - acceptedAt > HANDSHAKE_NANOS) {
            whyCut = "it did not sign in and open within 10 s";
        } else if (writing && now - writingSince > settings.idleTimeout().toNanos()) {
            whyCut = "it has stopped reading";
        } else {
            return;
        }
        close();
    }

    /** Closing with input unread would reset the connection, and the client might never see its last frames. */
    void leave() {
        leaving = true;
        room.release();
        try {
            flush();
            writingSince = System.nanoTime();
            writing = true;
            secured.shutdownOutput();
            DoorThreads.awaitEnd(Stream.ofNullable(reader).toList(), LINGER_MILLIS);
        } catch (IOException ignored) {
            // It has gone already.
        } finally {
            close();
        }
    }

    @Override
    public void close() {
        cut(socket);
    }

    private String readAll(InputStream in, Sink sink) {
        try {
            byte[] chunk = new byte[CHUNK_BYTES];
            for (int length; (length = in.read(chunk)) >= 0; ) {
                if (!leaving) {
                    sink.onBytes(Arrays.copyOf(chunk, length));
                    room.acquireUninterruptibly();
                }
            }
            return "it hung up without closing";
        } catch (IOException | RuntimeException | OutOfMemoryError e) {
            return whyOver(e);
        }
    }

    private String whyOver(Throwable failure) {
        return requireNonNullElse(whyCut, Tally.describe(failure));
    }
}
