package dev.waybill.console.web;

import static org.assertj.core.api.Assertions.assertThat;

import dev.waybill.console.rest.Api;
import dev.waybill.console.rest.Problem;
import dev.waybill.console.rest.Request;
import dev.waybill.jms.WaybillConnectionFactory;
import dev.waybill.signin.SignIn;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.io.InputStream;
import java.lang.reflect.Proxy;
import java.nio.file.Path;
import java.util.Collections;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A full server's listeners are its operator's, so the entrance looks at each request. Nothing here opens a socket. */
class EntranceTest {
    private static WaybillConnectionFactory factory;

    @BeforeAll
    static void open(@TempDir Path folder) {
        factory = new WaybillConnectionFactory("waybill:file:" + folder);
    }

    @AfterAll
    static void close() {
        factory.close();
    }

    @ParameterizedTest
    @CsvSource({
        "GET, /queues, 192.0.2.1, http, 403",
        "POST, /session, 192.0.2.1, http, 403",
        "GET, /queues, 2001:db8::1, http, 403",
        "GET, /transfer, 192.0.2.1, http, 200",
        "GET, /queues, 192.0.2.1, https, 401",
        "GET, /queues, 192.0.2.1, proxy, 401",
        "GET, /queues, 127.0.0.2, http, 401",
        "GET, /queues, ::1, http, 401",
        "GET, /queues, 0:0:0:0:0:0:0:1, http, 401"
    })
    void onlyNodesMayCallInClearFromAnotherMachine(String method, String target, String from, String way, int status)
            throws IOException {
        Map<String, String> settings = way.equals("proxy") ? Map.of("waybill.behind.proxy", "true") : Map.of();
        var signIn = new SignIn(factory.waybill(), name -> Optional.ofNullable(settings.get(name)));
        HttpServletRequest http = stub(
                HttpServletRequest.class,
                Map.of(
                        "getRemoteAddr",
                        from,
                        "isSecure",
                        way.equals("https"),
                        "getHeaders",
                        Collections.emptyEnumeration()));
        var exchange = new Exchange(
                http,
                stub(HttpServletResponse.class, Map.of()),
                new Request(method, target, header -> null, InputStream.nullInputStream(), "test"),
                signIn.origin(http, "test"));

        assertThat(statusOf(new Entrance(signIn, factory.waybill().network()), exchange))
                .isEqualTo(status);
    }

    private static int statusOf(Entrance entrance, Exchange exchange) throws IOException {
        try (var api = new Api()) {
            return entrance.admit(exchange, api).join().status();
        } catch (Problem refusal) {
            return Problem.answer(refusal, "test").status();
        }
    }

    private static <T> T stub(Class<T> type, Map<String, ?> answers) {
        return type.cast(Proxy.newProxyInstance(
                type.getClassLoader(),
                new Class<?>[] {type},
                (proxy, method, arguments) -> answers.get(method.getName())));
    }
}
