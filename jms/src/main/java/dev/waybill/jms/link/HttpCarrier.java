package dev.waybill.jms.link;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.engine.network.Carrier;
import dev.waybill.security.keys.Certificates;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.Reader;
import java.net.HttpURLConnection;
import java.net.URI;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import javax.net.ssl.HttpsURLConnection;
import javax.net.ssl.SSLSocketFactory;

/** Posts frames with the JDK's blocking client, which needs no threads that would have to be ended. Thread-safe. */
public final class HttpCarrier implements Carrier {
    private static final int CONNECT_MILLIS = 5_000;
    private static final int SILENCE_MILLIS = 30_000;
    private static final int CHUNK_BYTES = 64 << 10;
    private static final int PROBLEM_BYTES = 4 << 10;
    private static final Pattern DETAIL = Pattern.compile("\"detail\"\\s*:\\s*\"([^\"]*)\"");

    /** When each call last made headway. A write has no time limit of its own. */
    private final Map<HttpURLConnection, Long> calls = new ConcurrentHashMap<>();

    private final Map<String, SSLSocketFactory> socketsByCertificate = new ConcurrentHashMap<>();
    private volatile boolean closed;

    @Override
    public <T> T post(URI address, String tlsCertificate, List<byte[]> parts, Reader<T> reader) throws IOException {
        var call = (HttpURLConnection) address.toURL().openConnection();
        calls.put(call, System.nanoTime());
        try {
            if (call instanceof HttpsURLConnection secure) {
                secure.setSSLSocketFactory(socketsByCertificate.computeIfAbsent(
                        tlsCertificate,
                        pem -> new AbortableSockets(
                                pem.isEmpty()
                                        ? HttpsURLConnection.getDefaultSSLSocketFactory()
                                        : Certificates.trusting(pem))));
            }
            send(call, parts);
            if (call.getResponseCode() != HttpURLConnection.HTTP_OK) {
                throw new Refusal(call);
            }
            calls.replace(call, Long.MAX_VALUE);
            try (InputStream answer = call.getInputStream()) {
                return reader.read(answer);
            }
        } catch (IOException e) {
            call.disconnect();
            throw new IOException(
                    address.getAuthority() + (e instanceof Refusal ? " answers " + e.getMessage() : ": " + e), e);
        } finally {
            calls.remove(call);
        }
    }

    @Override
    public void endStalledCalls() {
        long now = System.nanoTime();
        calls.forEach((call, since) -> {
            if (since != Long.MAX_VALUE && TimeUnit.NANOSECONDS.toMillis(now - since) > SILENCE_MILLIS) {
                call.disconnect();
            }
        });
    }

    @Override
    public void close() {
        closed = true;
        calls.keySet().forEach(HttpURLConnection::disconnect);
    }

    private void send(HttpURLConnection call, List<byte[]> parts) throws IOException {
        call.setConnectTimeout(CONNECT_MILLIS);
        call.setReadTimeout(SILENCE_MILLIS);
        call.setInstanceFollowRedirects(false);
        call.setDoOutput(true);
        call.setRequestProperty("Content-Type", "application/octet-stream");
        call.setFixedLengthStreamingMode(
                parts.stream().mapToLong(part -> part.length).sum());
        requireOpen();
        try (OutputStream out = call.getOutputStream()) {
            for (byte[] part : parts) {
                for (int from = 0; from < part.length; from += CHUNK_BYTES) {
                    requireOpen();
                    out.write(part, from, Math.min(CHUNK_BYTES, part.length - from));
                    calls.replace(call, System.nanoTime());
                }
            }
        }
    }

    private void requireOpen() throws IOException {
        if (closed) {
            throw new IOException("Waybill is stopping");
        }
    }

    /** An answer other than 200, in the words of its problem if it has one. */
    private static final class Refusal extends IOException {
        private static final long serialVersionUID = 1;

        Refusal(HttpURLConnection call) throws IOException {
            super(call.getResponseCode() + detailOf(call));
        }

        private static String detailOf(HttpURLConnection call) throws IOException {
            try (InputStream body = call.getErrorStream()) {
                Matcher detail = DETAIL.matcher(body == null ? "" : new String(body.readNBytes(PROBLEM_BYTES), UTF_8));
                return detail.find() ? ": " + detail.group(1) : "";
            }
        }
    }
}
