package dev.waybill.jms.network;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * A TCP proxy on loopback for one node's calls to another. It knows where HTTP's messages end, so it can break one in the middle, and
 * give each request to the next of the node's servers that is alive.
 */
final class Wire implements AutoCloseable {
    enum Moment {
        MID_REQUEST,
        /** The called node has acted on the request. */
        MID_ANSWER
    }

    private static final Pattern LENGTH = Pattern.compile("(?i)\r\nContent-Length: (\\d+)");

    private record Trap(Moment moment, long atBytes, Consumer<NodeProcess> fault, CompletableFuture<Void> sprung) {}

    final List<NodeProcess> servers;

    private final ServerSocket entrance = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Set<Socket> callers = ConcurrentHashMap.newKeySet();
    private final Map<NodeProcess, Long> bytesByServer = new ConcurrentHashMap<>();
    private final AtomicReference<Trap> trap = new AtomicReference<>();
    private final AtomicInteger turn = new AtomicInteger();
    private final AtomicLong bytes = new AtomicLong();
    private volatile boolean cut;
    private volatile boolean answered;

    Wire(List<NodeProcess> servers) throws IOException {
        this.servers = servers;
        threads.execute(this::accept);
    }

    String address() {
        return "http://127.0.0.1:" + entrance.getLocalPort();
    }

    /** Whether the last call got through. */
    boolean isAnswered() {
        return answered;
    }

    /** What has crossed in whole messages, to and from that server. */
    long bytesOf(NodeProcess server) {
        return bytesByServer.getOrDefault(server, 0L);
    }

    /**
     * Once so many more bytes have come, passes only the first part of the next such message, and has the fault happen then. That is
     * given the server which was called.
     */
    Future<Void> breakAt(Moment moment, int afterBytes, Consumer<NodeProcess> fault) {
        var sprung = new CompletableFuture<Void>();
        trap.set(new Trap(moment, bytes.get() + afterBytes, fault, sprung));
        return sprung;
    }

    /** Breaks every connection, and each new one until {@link #mend}. */
    void cut() {
        cut = true;
        answered = false;
        callers.forEach(Wire::hangUp);
    }

    void mend() {
        cut = false;
    }

    @Override
    public void close() throws IOException {
        entrance.close();
        cut();
        threads.shutdownNow();
    }

    private void accept() {
        try {
            while (true) {
                Socket caller = entrance.accept();
                callers.add(caller);
                threads.execute(() -> carry(caller));
            }
        } catch (IOException closed) {
            // That is how a socket's work ends.
        }
    }

    private void carry(Socket caller) {
        try (caller) {
            caller.setTcpNoDelay(true);
            var requests = new BufferedInputStream(caller.getInputStream());
            while (!cut) {
                Message request = read(requests);
                answered = false;
                NodeProcess server = nextServer();
                try (var called = new Socket(InetAddress.getLoopbackAddress(), server.port())) {
                    called.setTcpNoDelay(true);
                    pass(request, called, Moment.MID_REQUEST, server);
                    pass(read(new BufferedInputStream(called.getInputStream())), caller, Moment.MID_ANSWER, server);
                    answered = true;
                }
            }
        } catch (IOException broken) {
            // The caller finds its connection closed.
        } finally {
            callers.remove(caller);
        }
    }

    private NodeProcess nextServer() throws IOException {
        List<NodeProcess> alive =
                servers.stream().filter(one -> one.port() != 0).toList();
        if (alive.isEmpty()) {
            throw new IOException("No server is alive");
        }
        return alive.get(turn.getAndIncrement() % alive.size());
    }

    private void pass(Message message, Socket to, Moment moment, NodeProcess server) throws IOException {
        long soFar = bytes.addAndGet(message.bytes.length);
        Trap set = trap.get();
        if (set != null && set.moment == moment && soFar >= set.atBytes && trap.compareAndSet(set, null)) {
            try {
                to.getOutputStream().write(message.bytes, 0, message.bytes.length - message.bodyLength / 2);
            } finally {
                set.fault.accept(server);
                set.sprung.complete(null);
            }
            throw new IOException("The trap has sprung");
        }
        bytesByServer.merge(server, (long) message.bytes.length, Long::sum);
        to.getOutputStream().write(message.bytes);
    }

    private static Message read(InputStream in) throws IOException {
        var head = new StringBuilder();
        while (head.indexOf("\r\n\r\n", head.length() - 4) < 0) {
            int next = in.read();
            if (next < 0) {
                throw new EOFException();
            }
            head.append((char) next);
        }
        Matcher length = LENGTH.matcher(head);
        int body = length.find() ? Integer.parseInt(length.group(1)) : 0;
        byte[] whole = Arrays.copyOf(head.toString().getBytes(ISO_8859_1), head.length() + body);
        if (in.readNBytes(whole, head.length(), body) < body) {
            throw new EOFException();
        }
        return new Message(whole, body);
    }

    private static void hangUp(Socket socket) {
        try {
            socket.close();
        } catch (IOException e) {
            throw new AssertionError(e);
        }
    }

    private static final class Message {
        final byte[] bytes;
        final int bodyLength;

        Message(byte[] bytes, int bodyLength) {
            this.bytes = bytes;
            this.bodyLength = bodyLength;
        }
    }
}
