package dev.waybill.cli.admin.door;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.HttpServer;
import dev.waybill.cli.admin.terminal.Exit;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Duration;
import org.junit.jupiter.api.Test;

class HttpDoorTest {
    @Test
    void anAnswerThatStallsHalfwayTimesOut() throws IOException {
        HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        server.createContext("/", exchange -> {
            exchange.sendResponseHeaders(200, 0);
            exchange.getResponseBody().write('[');
            exchange.getResponseBody().flush();
        });
        server.start();
        var address = ServerAddress.parse("127.0.0.1:" + server.getAddress().getPort());
        try (Door door = new HttpDoor(address, Duration.ofSeconds(3))) {
            assertThatThrownBy(() -> door.get("/queues"))
                    .hasMessageContaining("nothing more came")
                    .isInstanceOfSatisfying(
                            Exit.Failure.class,
                            failure -> assertThat(failure.exit).isEqualTo(Exit.TIMED_OUT));
        } finally {
            server.stop(0);
        }
    }
}
