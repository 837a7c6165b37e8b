package dev.waybill.door.mail;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.waybill.door.DoorThreads;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;

/** Stands before an SMTP server on loopback and refuses one command, which GreenMail cannot be made to do. */
final class RefusingRelay implements AutoCloseable {
    private final ServerSocket listener = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
    private final int target;
    private final String command;
    private final String refusal;
    private volatile boolean refusing = true;

    /** @param command a pattern for the whole line */
    RefusingRelay(int target, String command, String refusal) throws IOException {
        this.target = target;
        this.command = command;
        this.refusal = refusal;
        DoorThreads.start("test-relay", () -> {
            while (!listener.isClosed()) {
                serveOne();
            }
        });
    }

    String url() {
        return "smtp://127.0.0.1:" + listener.getLocalPort();
    }

    void relent() {
        refusing = false;
    }

    @Override
    public void close() throws IOException {
        listener.close();
    }

    private void serveOne() {
        try (Socket client = listener.accept();
                var server = new Socket(InetAddress.getLoopbackAddress(), target)) {
            DoorThreads.start("test-relay", () -> passAnswers(server, client));
            var lines = new BufferedReader(new InputStreamReader(client.getInputStream(), US_ASCII));
            for (String line; (line = lines.readLine()) != null; ) {
                if (refusing && line.matches(command)) {
                    say(client, refusal);
                } else {
                    say(server, line);
                }
            }
        } catch (IOException hungUp) {
            // The node calls again.
        }
    }

    private static void passAnswers(Socket server, Socket client) {
        try {
            server.getInputStream().transferTo(client.getOutputStream());
        } catch (IOException hungUp) {
            // Both are closed with the call.
        }
    }

    private static void say(Socket to, String line) throws IOException {
        to.getOutputStream().write((line + "\r\n").getBytes(US_ASCII));
    }
}
