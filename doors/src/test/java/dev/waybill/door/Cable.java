package dev.waybill.door;

import java.io.Closeable;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A TCP relay on loopback that a test can cut or freeze. */
public final class Cable implements AutoCloseable {
    private final List<Socket> sockets = new CopyOnWriteArrayList<>();
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());

    /** While set, bytes vanish and neither end is told. */
    public volatile boolean frozen;

    public Cable(int target) throws IOException {
        DoorThreads.start("test-cable", () -> {
            while (!listener.isClosed()) {
                try {
                    Socket near = listener.accept();
                    sockets.add(near);
                    var far = new Socket(InetAddress.getLoopbackAddress(), target);
                    sockets.add(far);
                    relay(near, far);
                    relay(far, near);
                } catch (IOException e) {
                    cut();
                }
            }
        });
    }

    public int port() {
        return listener.getLocalPort();
    }

    public void cut() {
        for (Socket socket : sockets) {
            close(socket);
        }
    }

    @Override
    public void close() {
        close(listener);
        cut();
    }

    private void relay(Socket from, Socket to) throws IOException {
        to.setTcpNoDelay(true);
        DoorThreads.start("test-cable", () -> {
            try {
                byte[] chunk = new byte[8192];
                for (int length; (length = from.getInputStream().read(chunk)) >= 0; ) {
                    if (!frozen) {
                        to.getOutputStream().write(chunk, 0, length);
                    }
                }
            } catch (IOException cut) {
                // The other end is closed below.
            }
            if (!frozen) {
                close(to);
            }
        });
    }

    private static void close(Closeable socket) {
        try {
            socket.close();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
