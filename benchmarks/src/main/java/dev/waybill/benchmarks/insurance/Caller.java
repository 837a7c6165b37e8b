package dev.waybill.benchmarks.insurance;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.waybill.benchmarks.ServerProcess;
import jakarta.json.Json;
import jakarta.json.JsonObject;
import jakarta.json.JsonReader;
import jakarta.json.JsonReaderFactory;
import jakarta.json.JsonStructure;
import java.io.IOException;
import java.io.InputStream;
import java.net.HttpURLConnection;
import java.nio.file.Files;
import java.util.Base64;
import java.util.Map;

/** One of the demo's users. It shares the server's cores, and {@code HttpURLConnection} takes less of them than {@code HttpClient}. */
final class Caller {
    private static final JsonReaderFactory JSON = Json.createReaderFactory(Map.of());
    private static final int PATIENCE_MILLIS = 60_000;

    private final ServerProcess server;
    private final String authorization;

    Caller(ServerProcess server, String user) throws IOException {
        this.server = server;
        String credentials = Files.readAllLines(server.data().resolve("initial-passwords.txt")).stream()
                .filter(line -> line.startsWith(user + " "))
                .findFirst()
                .orElseThrow()
                .replaceFirst(" ", ":");
        authorization = "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8));
    }

    JsonStructure get(String path) throws IOException {
        return answer(open(path));
    }

    JsonObject send(String method, String path, Map<String, String> headers, String json) throws IOException {
        HttpURLConnection request = open(path);
        request.setRequestMethod(method);
        request.setRequestProperty("Content-Type", "application/json");
        headers.forEach(request::setRequestProperty);
        request.setDoOutput(true);
        request.getOutputStream().write(json.getBytes(UTF_8));
        return answer(request).asJsonObject();
    }

    private HttpURLConnection open(String path) throws IOException {
        var request = (HttpURLConnection) server.uri(path).toURL().openConnection();
        request.setReadTimeout(PATIENCE_MILLIS);
        request.setRequestProperty("Authorization", authorization);
        request.setRequestProperty("Accept", "application/json");
        return request;
    }

    private static JsonStructure answer(HttpURLConnection request) throws IOException {
        try (InputStream in = request.getInputStream();
                JsonReader reader = JSON.createReader(in)) {
            return reader.read();
        }
    }
}
