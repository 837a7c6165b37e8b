package dev.waybill.store.postgres;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import org.junit.jupiter.api.Test;

class PromptSocketsTest {
    @Test
    void aGlanceNeverWaitsAndLosesNothing() throws Exception {
        try (var server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Socket socket = new PromptSockets().createSocket()) {
            socket.connect(server.getLocalSocketAddress());
            var in = socket.getInputStream();
            var read = new byte[4];
            try (Socket other = server.accept()) {
                socket.setSoTimeout(PromptSockets.GLANCE_MILLIS);
                assertThatThrownBy(() -> in.read(read))
                        .isInstanceOf(SocketTimeoutException.class)
                        .hasMessage("Nothing has come");

                other.getOutputStream().write(7);
                await().until(() -> in.available() == 1);
                assertThat(in.read(read)).isEqualTo(1);
                assertThat(read[0]).isEqualTo((byte) 7);
            }
            socket.setSoTimeout(10_000);
            assertThat(in.read(read)).isEqualTo(-1);
        }
    }

    @Test
    void theyAreTheDefaultButAUrlsOwnFactoryStays() {
        assertThat(Location.parse("//localhost/db").source().getSocketFactory())
                .isEqualTo(PromptSockets.class.getName());
        assertThat(Location.parse("//localhost/db?socketFactory=com.example.Tunnel")
                        .source()
                        .getSocketFactory())
                .isEqualTo("com.example.Tunnel");
    }
}
