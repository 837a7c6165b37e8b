package dev.waybill.insurance.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import com.sun.net.httpserver.HttpServer;
import dev.waybill.insurance.domain.Address;
import dev.waybill.insurance.domain.Order;
import dev.waybill.insurance.domain.Verdict;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class HostClientTest {
    private static final Order ORDER =
            new Order("K7M4-9QXD", "M1002", 3, new Address("1 Secret St", "Reno", "NV", "89501"), null, false);

    private HttpServer host;

    @BeforeEach
    void start() throws IOException {
        host = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        host.start();
    }

    @AfterEach
    void stop() {
        host.stop(0);
    }

    @Test
    void aRefusalIsAResult() throws HostDown {
        AtomicReference<Headers> headers = new AtomicReference<>();
        onOrder(exchange -> {
            headers.set(exchange.getRequestHeaders());
            reply(exchange, 200, "{\"outcome\":\"REFUSED\",\"reason\":\"Not\\nhere\",\"plans\":[\"A\"]}");
        });

        Verdict verdict = send();
        assertThat(verdict.outcome()).isEqualTo(Verdict.Outcome.REFUSED);
        assertThat(verdict.reason()).isEqualTo("Not here");
        assertThat(verdict.plans()).containsExactly("A");
        assertThat(headers.get().getFirst("Idempotency-Key")).isEqualTo("K7M4-9QXD.3");
        assertThat(headers.get().getFirst("Authorization")).isEqualTo("Bearer token");
    }

    @Test
    void aRefusalWithNoReasonStillExplainsItself() throws HostDown {
        onOrder(exchange -> reply(exchange, 200, "{\"outcome\":\"REFUSED\"}"));
        assertThat(send().reason()).contains("gave no reason");
    }

    @ParameterizedTest
    @ValueSource(ints = {401, 404, 500, 502, 503})
    void anErrorIsAnOutageWhileTheStatusPageFailsToo(int status) {
        onOrder(exchange -> reply(exchange, status, "no"));
        onStatus(status, "no");
        assertThatThrownBy(this::send).isInstanceOf(HostDown.class).hasMessageContaining("" + status);
    }

    @ParameterizedTest
    @ValueSource(ints = {400, 500, 503})
    void anErrorCountsAgainstTheOrderWhileTheHostSaysItIsUp(int status) {
        onOrder(exchange -> reply(exchange, status, "1 Secret St"));
        onStatus(200, "UP\n");
        assertThatThrownBy(this::send)
                .isInstanceOf(OrderFailed.class)
                .hasMessageContaining("K7M4-9QXD")
                .hasMessageNotContaining("Secret");
    }

    @Test
    void tooManyRequestsIsAlwaysAnOutage() {
        onOrder(exchange -> reply(exchange, 429, "slow down"));
        onStatus(200, "UP");
        assertThatThrownBy(this::send).isInstanceOf(HostDown.class);
    }

    @Test
    void aMaintenancePageIsAnOutage() {
        onOrder(exchange -> reply(exchange, 200, "<html>Back soon</html>"));
        onStatus(200, "<html>Back soon</html>");
        assertThatThrownBy(this::send).isInstanceOf(HostDown.class);
    }

    @Test
    void aDroppedConnectionIsAnOutage() {
        host.createContext("/", HttpExchange::close);
        assertThatThrownBy(this::send).isInstanceOf(HostDown.class);
    }

    @Test
    void aReplyThatNeverEndsTimesOut() {
        host.createContext("/", exchange -> exchange.sendResponseHeaders(200, 100));
        assertThatThrownBy(() -> client(Duration.ofMillis(200)).send(ORDER))
                .isInstanceOf(HostDown.class)
                .hasMessageContaining("within 200 ms");
    }

    @Test
    void aHugeReplyIsNotRead() {
        onOrder(exchange -> reply(exchange, 200, "{\"outcome\":\"APPLIED\"}" + " ".repeat(100_000)));
        onStatus(200, "UP");
        assertThatThrownBy(this::send).isInstanceOf(OrderFailed.class).hasMessageContaining("larger than");
    }

    private Verdict send() throws HostDown {
        return client(Duration.ofSeconds(20)).send(ORDER);
    }

    private HostClient client(Duration timeout) {
        URI base = URI.create("http://127.0.0.1:" + host.getAddress().getPort() + "/legacy/");
        return new HostClient(new Endpoint(base, "token"), timeout);
    }

    private void onOrder(HttpHandler handler) {
        host.createContext("/legacy/members/M1002/address", handler);
    }

    private void onStatus(int status, String body) {
        host.createContext("/legacy/status", exchange -> reply(exchange, status, body));
    }

    private static void reply(HttpExchange exchange, int status, String body) throws IOException {
        try (exchange) {
            exchange.sendResponseHeaders(status, 0);
            exchange.getResponseBody().write(body.getBytes(UTF_8));
        }
    }
}
