package dev.waybill.insurance.hosts;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.insurance.domain.Order;
import dev.waybill.insurance.domain.Verdict;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/**
 * Calls one host over HTTP. Thread-safe.
 *
 * <p>A failed call looks the same whether the host is down or chokes on this one order. The first must wait for ever,
 * and the second must not, because everything behind it would wait too. So the host's status page decides.
 */
final class HostClient {
    private static final int LARGEST_REPLY_BYTES = 64 * 1024;
    private static final int OK = 200;
    private static final int TOO_MANY_REQUESTS = 429;

    private final HttpClient http;
    private final Endpoint endpoint;
    private final Duration timeout;

    private record Reply(int status, String body) {}

    HostClient(Endpoint endpoint, Duration timeout) {
        this.endpoint = endpoint;
        this.timeout = timeout;
        http = HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(timeout)
                .build();
    }

    /**
     * Sends the order and returns the host's verdict, which may be a refusal.
     *
     * @throws OrderFailed if there was no verdict although the host says that it is up
     */
    Verdict send(Order order) throws HostDown {
        String trouble;
        try {
            Reply reply = call(request("members/" + order.memberId() + "/address")
                    .header("Content-Type", "application/json")
                    .header("Idempotency-Key", order.idempotencyKey())
                    .PUT(BodyPublishers.ofString(Wire.json(order).build().toString())));
            if (reply.status() == OK) {
                return verdictIn(reply);
            }
            trouble = "answered HTTP " + reply.status();
            if (reply.status() == TOO_MANY_REQUESTS) {
                throw new HostDown(trouble);
            }
        } catch (IOException e) {
            trouble = e.getMessage();
        }
        requireUp();
        throw new OrderFailed(endpoint + " is up, but for change " + order.reference() + " it " + trouble);
    }

    private void requireUp() throws HostDown {
        try {
            Reply reply = call(request("status").GET());
            if (reply.status() != OK) {
                throw new HostDown("answered HTTP " + reply.status());
            }
            // A proxy's maintenance page can come with 200 too.
            if (!reply.body().strip().equals("UP")) {
                throw new HostDown("did not answer UP");
            }
        } catch (IOException e) {
            throw new HostDown(String.valueOf(e.getMessage()));
        }
    }

    private static Verdict verdictIn(Reply reply) throws IOException {
        try {
            return Wire.verdict(Wire.parse(reply.body()));
        } catch (RuntimeException e) {
            // The cause stays out of the message, which is logged: it can quote an address.
            throw new IOException("answered with something that is not a verdict", e);
        }
    }

    private HttpRequest.Builder request(String path) {
        HttpRequest.Builder request = HttpRequest.newBuilder(endpoint.resolve(path));
        return endpoint.token().isEmpty() ? request : request.header("Authorization", "Bearer " + endpoint.token());
    }

    /** The request's own timeout would end with the headers. This one covers the body too. */
    private Reply call(HttpRequest.Builder request) throws IOException, HostDown {
        ByteArrayOutputStream body = new ByteArrayOutputStream();
        CompletableFuture<HttpResponse<Void>> response = http.sendAsync(
                request.build(),
                BodyHandlers.ofByteArrayConsumer(chunk -> chunk.ifPresent(bytes -> {
                    if (body.size() + bytes.length > LARGEST_REPLY_BYTES) {
                        throw new IllegalStateException("reply larger than " + LARGEST_REPLY_BYTES + " bytes");
                    }
                    body.writeBytes(bytes);
                })));
        try {
            int status = response.get(timeout.toMillis(), TimeUnit.MILLISECONDS).statusCode();
            return new Reply(status, body.toString(UTF_8));
        } catch (TimeoutException e) {
            throw new IOException("did not answer within " + timeout.toMillis() + " ms", e);
        } catch (ExecutionException e) {
            throw new IOException("could not be called (" + e.getCause() + ")", e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new HostDown("was being called when the server stopped");
        } finally {
            response.cancel(true);
        }
    }
}
