package dev.waybill.jms.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.engine.trigger.Outcome;
import dev.waybill.engine.trigger.Outlet;
import dev.waybill.security.keys.Secrets;
import java.io.IOException;
import java.net.ConnectException;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpTimeoutException;
import java.time.Instant;
import java.util.HexFormat;
import java.util.Set;
import javax.crypto.spec.SecretKeySpec;
import javax.net.ssl.SSLHandshakeException;

/** Posts messages to one webhook. Nothing of a message is in a header, and nothing of the URL or the answer in an outcome. */
final class Poster implements Outlet {
    private static final int MAX_BODY_BYTES = 8 << 20;

    /** A refused secret, a busy host, and a proxy whose host is down would meet every message alike. */
    private static final Set<Integer> NOT_NOW = Set.of(401, 429, 502, 503);

    private final WebhookSettings settings;
    private final Client client;

    Poster(WebhookSettings settings, Client client) {
        this.settings = settings;
        this.client = client;
    }

    @Override
    public Outcome deliver(Firing firing) {
        if (firing.message().body().sizeBytes() > MAX_BODY_BYTES) {
            return new Outcome.Failed("takes no body of more than 8 MiB");
        }
        try {
            int status = client.send(request(MessageJson.of(firing).getBytes(UTF_8)));
            if (status / 100 == 2) {
                return Outcome.DONE;
            }
            String answer = "answered " + status;
            return NOT_NOW.contains(status) ? new Outcome.NotNow(answer) : new Outcome.Failed(answer);
        } catch (ConnectException | HttpConnectTimeoutException e) {
            return new Outcome.NotNow("cannot be reached");
        } catch (SSLHandshakeException e) {
            return new Outcome.NotNow("failed the TLS handshake: " + e.getMessage());
        } catch (HttpTimeoutException e) {
            return new Outcome.Failed("did not answer in " + settings.timeout.toMillis() + " ms");
        } catch (IOException e) {
            return new Outcome.Failed("gave no HTTP answer");
        } catch (InterruptedException e) {
            // Only a stop interrupts, and the store must still take the message back.
            return new Outcome.NotNow("was interrupted");
        }
    }

    private HttpRequest request(byte[] json) {
        HttpRequest.Builder request = HttpRequest.newBuilder(settings.url)
                .timeout(settings.timeout)
                .header("Content-Type", "application/json")
                .header("User-Agent", "Waybill")
                .POST(HttpRequest.BodyPublishers.ofByteArray(json));
        if (settings.token != null) {
            request.header("Authorization", "Bearer " + settings.token);
        }
        if (settings.secret != null) {
            String now = Long.toString(Instant.now().getEpochSecond());
            var key = new SecretKeySpec(settings.secret.getBytes(UTF_8), "HmacSHA256");
            byte[] signature = Secrets.hmac(key, (now + ".").getBytes(UTF_8), json);
            request.header("Waybill-Timestamp", now)
                    .header("Waybill-Signature", "sha256=" + HexFormat.of().formatHex(signature));
        }
        return request.build();
    }
}
