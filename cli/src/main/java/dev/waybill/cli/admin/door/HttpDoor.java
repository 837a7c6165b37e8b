package dev.waybill.cli.admin.door;

import dev.waybill.cli.OwnServer;
import dev.waybill.cli.admin.terminal.Exit;
import dev.waybill.console.rest.Targets;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.net.http.HttpTimeoutException;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/** Calls a running server. It follows no redirect, so credentials go to this address alone. */
final class HttpDoor implements Door {
    private static final Duration CONNECT_TIMEOUT = Duration.ofSeconds(10);
    private static final int LARGEST_PROBLEM_BYTES = 64 << 10;

    private final ServerAddress server;
    private final Duration timeout;
    private final HttpClient http;
    private final Map<String, String> credentials = new HashMap<>();

    HttpDoor(ServerAddress server, Duration timeout) {
        this(server, timeout, HttpClient.newBuilder());
    }

    /** Its address is this machine's, so plain HTTP is safe there too, and its certificate need not name that address. */
    HttpDoor(OwnServer server, Duration timeout) {
        this(new ServerAddress(URI.create(server.url() + Targets.BASE)), timeout, direct(server));
    }

    private HttpDoor(ServerAddress server, Duration timeout, HttpClient.Builder builder) {
        this.server = server;
        this.timeout = timeout;
        builder.version(HttpClient.Version.HTTP_1_1).connectTimeout(CONNECT_TIMEOUT);
        // A proxy would carry plain HTTP off this machine.
        http = (server.api().getScheme().equals("http") ? builder.proxy(HttpClient.Builder.NO_PROXY) : builder).build();
    }

    private static HttpClient.Builder direct(OwnServer server) {
        HttpClient.Builder builder = HttpClient.newBuilder().proxy(HttpClient.Builder.NO_PROXY);
        return server.certificate()
                .map(PinnedTrust::of)
                .map(builder::sslContext)
                .orElse(builder);
    }

    /** Asks without credentials, so that nobody is prompted in vain and no other program on the port gets a password. */
    void requireWaybill() throws IOException {
        HttpResponse<InputStream> response = exchange("GET", "/me", Map.of(), new byte[0]);
        response.body().close();
        if (response.headers().allValues("WWW-Authenticate").stream().noneMatch(value -> value.contains("Waybill"))) {
            throw Problems.failure(response.statusCode(), new byte[0]);
        }
    }

    void signInWith(String authorization) {
        credentials.put("Authorization", authorization);
    }

    boolean isSignedIn() throws IOException {
        HttpResponse<InputStream> response = exchange("GET", "/me", Map.of(), new byte[0]);
        response.body().close();
        return response.statusCode() != 401;
    }

    @Override
    public Answer send(String method, String target, Map<String, String> headers, byte[] body) throws IOException {
        HttpResponse<InputStream> response = exchange(method, target, headers, body);
        if (response.statusCode() >= 300) {
            try (InputStream in = new TimedInput(response.body(), timeout)) {
                throw Problems.failure(response.statusCode(), in.readNBytes(LARGEST_PROBLEM_BYTES));
            }
        }
        return new Answer(response.headers()::firstValue, out -> {
            try (InputStream in = new TimedInput(response.body(), timeout)) {
                in.transferTo(out);
            }
        });
    }

    @Override
    public void close() {}

    private HttpResponse<InputStream> exchange(String method, String target, Map<String, String> headers, byte[] body)
            throws InterruptedIOException {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(server.api() + target))
                .timeout(timeout)
                .header("Content-Type", "application/json")
                .method(method, BodyPublishers.ofByteArray(body));
        headers.forEach(request::setHeader);
        credentials.forEach(request::header);
        try {
            return http.send(request.build(), BodyHandlers.ofInputStream());
        } catch (IOException e) {
            if (e instanceof HttpTimeoutException && !(e instanceof HttpConnectTimeoutException)) {
                throw Exit.TIMED_OUT.because(
                        "No answer in " + timeout.toSeconds() + " s. The server may still do what was asked");
            }
            throw Exit.UNREACHABLE.because("No answer from " + server.api() + " (" + e + ")");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException();
        }
    }
}
